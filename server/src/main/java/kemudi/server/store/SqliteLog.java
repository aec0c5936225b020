package kemudi.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.zip.CRC32C;
import kemudi.model.lifecycle.Problem;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/// The database file: a row for each revision that is current or remembered, and the claims. For
/// one thread at a time.
final class SqliteLog implements AutoCloseable {
  /// Raise this, with a migration, whenever an older release could misread what is stored.
  static final int FORMAT = 2;

  /// "KMDI", in the file's header, so that another program's database is never taken for ours.
  private static final int APPLICATION_ID = 0x4b4d4449;

  private static final List<String> SCHEMA =
      List.of(
          // A null value is a deletion. Rows at or before `compacted` are current objects.
          "CREATE TABLE log (revision INTEGER PRIMARY KEY, key TEXT NOT NULL, value BLOB, checksum INTEGER)",
          "CREATE TABLE claims (name TEXT PRIMARY KEY, holder TEXT NOT NULL) WITHOUT ROWID",
          "CREATE TABLE state (compacted INTEGER NOT NULL)",
          "INSERT INTO state VALUES (1)", // to clients, revision 0 means "any"
          "PRAGMA application_id = " + APPLICATION_ID,
          "PRAGMA user_version = " + FORMAT);

  /// The table exists for as long as freed pages may hold what must not be read.
  private static final String OWE_SCRUB = "CREATE TABLE IF NOT EXISTS unscrubbed (unused)";

  /// Free pages that are kept for reuse; any more go back to the file system.
  private static final int SPARE_PAGES = 512;

  /// SQLite's own default for the length at which the write-ahead log is copied to the database.
  private static final int CHECKPOINT_PAGES = 1000;

  /// Hears the rows of the log in order.
  @FunctionalInterface
  interface Reader {
    void row(long revision, String key, byte @Nullable [] value);
  }

  /// Statements that succeed or fail together.
  @FunctionalInterface
  interface Work {
    void run() throws SQLException;
  }

  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  private SqliteLog(Connection connection) {
    this.connection = connection;
  }

  /// Opens the file, making it if it is missing. One that is damaged, foreign or newer is refused
  /// untouched.
  static SqliteLog open(Path file) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setGetGeneratedKeys(false);
    config.setBusyTimeout(0);
    SqliteLog log = new SqliteLog(config.createConnection("jdbc:sqlite:" + file.toUri()));
    try {
      log.prepare(file);
      return log;
    } catch (SQLException | Problem e) {
      log.close();
      throw e;
    }
  }

  static Problem explain(Path file, SQLException failure) {
    int code = failure.getErrorCode() & 0xff;
    if (code == SQLiteErrorCode.SQLITE_BUSY.code) {
      return new Problem(
          "store-in-use",
          "Another process has the database " + file + " open",
          "Stop it first; `kemudi stop` ends a daemon.",
          failure);
    }
    if (code == SQLiteErrorCode.SQLITE_CORRUPT.code || code == SQLiteErrorCode.SQLITE_NOTADB.code) {
      return new Problem(
          "store-damaged",
          "The database " + file + " is damaged: " + failure.getMessage(),
          DurableStore.HOW_TO_RESTORE,
          failure);
    }
    if (isFull(failure)) {
      return Reserve.beside(file).refusal(file);
    }
    return new Problem(
        "store-failed",
        "The database " + file + " cannot be used: " + failure.getMessage(),
        "Check that its disk has room and is writable.",
        failure);
  }

  static boolean isFull(SQLException failure) {
    return (failure.getErrorCode() & 0xff) == SQLiteErrorCode.SQLITE_FULL.code;
  }

  private static SQLException damage(String what) {
    return new SQLException(what, null, SQLiteErrorCode.SQLITE_CORRUPT.code);
  }

  private void prepare(Path file) throws SQLException {
    execute("PRAGMA locking_mode = EXCLUSIVE");
    boolean fresh = number("SELECT count(*) FROM sqlite_schema") == 0;
    if (!fresh && number("PRAGMA application_id") != APPLICATION_ID) {
      throw new Problem(
          "store-foreign",
          file + " is a database of some other program",
          "Move it away, or choose another --data-dir.");
    }
    long format = number("PRAGMA user_version");
    if (format > FORMAT) {
      throw new Problem(
          "store-too-new",
          "The database "
              + file
              + " has format "
              + format
              + ", and this release reads only up to "
              + FORMAT,
          "Run the newer kemudi that wrote it.");
    }
    if (fresh) {
      execute("PRAGMA auto_vacuum = INCREMENTAL");
    } else if (number("SELECT count(*) FROM pragma_quick_check WHERE quick_check != 'ok'") > 0) {
      throw damage("its pages do not fit together");
    }
    execute("PRAGMA journal_mode = WAL");
    execute("PRAGMA synchronous = FULL");
    execute("PRAGMA journal_size_limit = " + (8 << 20));
    execute("PRAGMA cache_size = -512"); // KiB; reads come from our own memory
    transaction( // even an empty one takes the lock that keeps a second daemon out
        () -> {
          for (String statement : fresh ? SCHEMA : List.<String>of()) {
            execute(statement);
          }
          if (number("SELECT count(*) FROM pragma_table_info('log') WHERE name = 'checksum'")
              == 0) {
            execute("ALTER TABLE log ADD COLUMN checksum INTEGER"); // format 1 may lack it
          }
        });
  }

  long compacted() throws SQLException {
    return number("SELECT compacted FROM state");
  }

  void read(Reader reader) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT revision, key, value, checksum FROM log ORDER BY revision")) {
      while (rows.next()) {
        long revision = rows.getLong(1);
        String key = rows.getString(2);
        byte[] value = rows.getBytes(3);
        if (key == null
            || (rows.getObject(4) != null && rows.getLong(4) != checksum(revision, key, value))) {
          throw damage("revision " + revision + " is not as it was written");
        }
        reader.row(revision, key, value);
      }
    }
  }

  /// SQLite notices damage to its own structure, but not to what a row holds.
  private static long checksum(long revision, String key, byte @Nullable [] value) {
    CRC32C sum = new CRC32C();
    sum.update((revision + " " + key).getBytes(UTF_8));
    if (value != null) {
      sum.update(value);
    }
    return sum.getValue();
  }

  void readClaims(BiConsumer<String, String> reader) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT name, holder FROM claims")) {
      while (rows.next()) {
        reader.accept(rows.getString(1), rows.getString(2));
      }
    }
  }

  /// Returns once the work is on disk.
  void transaction(Work work) throws SQLException {
    update("BEGIN IMMEDIATE");
    try {
      work.run();
      update("COMMIT");
    } catch (SQLException e) {
      try {
        execute("ROLLBACK");
      } catch (SQLException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    }
  }

  void append(long revision, Commit commit, byte @Nullable [] value) throws SQLException {
    insert(revision, commit.key(), value);
    for (String claim : commit.released()) {
      update("DELETE FROM claims WHERE name = ?", claim);
    }
    for (String claim : commit.taken()) {
      update("INSERT INTO claims VALUES (?, ?)", claim, commit.key());
    }
  }

  private void insert(long revision, String key, byte @Nullable [] value) throws SQLException {
    update(
        "INSERT INTO log VALUES (?, ?, ?, ?)",
        revision,
        key,
        value,
        checksum(revision, key, value));
  }

  /// Fills an empty log, and leaves it no history.
  void fill(Dump dump) throws SQLException {
    long revision = dump.restoredOrigin();
    for (Map.Entry<String, byte[]> object : dump.objects().entrySet()) {
      insert(++revision, object.getKey(), object.getValue());
    }
    for (Map.Entry<String, String> claim : dump.claims().entrySet()) {
      update("INSERT INTO claims VALUES (?, ?)", claim.getKey(), claim.getValue());
    }
    update("UPDATE state SET compacted = ?", revision);
  }

  /// Makes both files hold spare pages, which no other program can take, and has the write-ahead
  /// log start over so often that it stays within its own.
  void economize() throws SQLException {
    execute("PRAGMA wal_autocheckpoint = " + SPARE_PAGES / 8);
    execute("PRAGMA wal_checkpoint(RESTART)");
    long bytes = SPARE_PAGES * number("PRAGMA page_size");
    transaction(
        () -> execute("CREATE TABLE IF NOT EXISTS spare AS SELECT zeroblob(" + bytes + ")"));
    transaction(() -> execute("DROP TABLE spare"));
  }

  void stopEconomizing() throws SQLException {
    execute("PRAGMA wal_autocheckpoint = " + CHECKPOINT_PAGES);
  }

  /// Has older releases refuse the file from now on.
  void markFormat() throws SQLException {
    if (number("PRAGMA user_version") < FORMAT) {
      transaction(
          () -> {
            execute("PRAGMA user_version = " + FORMAT);
            execute(OWE_SCRUB); // format 1 left deleted Secrets in freed pages
          });
    }
  }

  /// Gives some rows other bytes, all or none. The old ones stay in freed pages until [#scrub].
  void rewrite(BiPredicate<String, byte[]> which, BiFunction<String, byte[], byte[]> how)
      throws SQLException {
    record Row(long revision, String key, ByteBuffer value) {}
    List<Row> rows = new ArrayList<>();
    read(
        (revision, key, value) -> {
          if (value != null && which.test(key, value)) {
            rows.add(new Row(revision, key, ByteBuffer.wrap(how.apply(key, value))));
          }
        });
    transaction(
        () -> {
          execute(OWE_SCRUB);
          for (Row row : rows) {
            update("DELETE FROM log WHERE revision = ?", row.revision());
            insert(row.revision(), row.key(), row.value().array());
          }
        });
  }

  /// After a [#rewrite], even one before a crash: leaves in the files only what the rows hold now.
  void scrub() throws SQLException {
    if (number("SELECT count(*) FROM sqlite_schema WHERE name = 'unscrubbed'") > 0) {
      execute("VACUUM");
      execute("PRAGMA wal_checkpoint(TRUNCATE)");
      execute("DROP TABLE unscrubbed");
    }
  }

  /// Deletes rows that no revision after `compacted` needs, and returns their space.
  void compact(long compacted, List<Long> obsolete) throws SQLException {
    for (long revision : obsolete) {
      update("DELETE FROM log WHERE revision = ?", revision);
    }
    update("UPDATE state SET compacted = ?", compacted);
    long surplus = number("PRAGMA freelist_count") - SPARE_PAGES;
    if (surplus > 0) {
      try (Statement statement = connection.createStatement()) {
        statement.executeUpdate(
            "PRAGMA incremental_vacuum(" + surplus + ")"); // `execute` stops after one page
      }
    }
  }

  private void update(String sql, @Nullable Object... values) throws SQLException {
    PreparedStatement statement = statements.remove(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
    }
    try {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.executeUpdate();
    } catch (SQLException e) {
      statement.close(); // the driver cannot run a statement again after it has failed
      throw e;
    }
    statements.put(sql, statement);
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private long number(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return rows.next() ? rows.getLong(1) : 0;
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
