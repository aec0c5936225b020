package kemudi.server.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteStoreTest extends StoreContract {
  @TempDir Path folder;

  private Path file() {
    return folder.resolve("a folder?/objects.db");
  }

  @Override
  DurableStore store(long historyBytes) {
    return new SqliteStore(file(), sealer(), historyBytes);
  }

  private Sealer sealer() {
    return new Sealer(folder.resolve(Sealer.FILE), InstantSource.system());
  }

  private static Rotatable keysOf(Store store) {
    return ((SqliteStore) store).secretKeys();
  }

  private String onDisk() throws IOException {
    return DiskText.under(file().getParent());
  }

  private void sql(String... statements) throws SQLException {
    try (var connection = DriverManager.getConnection("jdbc:sqlite:" + file().toUri());
        var statement = connection.createStatement()) {
      for (String each : statements) {
        statement.execute(each);
      }
    }
  }

  @Test
  void secretsAloneAreEncrypted() throws IOException {
    Store store = open();
    put(store, "secrets/n/a", "hunter2");
    put(store, "things/a", "in the open");
    assertThat(onDisk()).contains("in the open").doesNotContain("hunter2");
    store.close();
    assertThat(contents(open().list("secrets/", "", 0))).containsExactly("secrets/n/a=hunter2");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(folder.resolve(Sealer.FILE))))
        .isEqualTo("rw-------");
  }

  @Test
  void format1OpensWholeAndKeepsNoPlainText() throws IOException, SQLException {
    Files.createDirectories(file().getParent());
    String row = "INSERT INTO log VALUES (%d, '%s', CAST('%s' AS BLOB))";
    sql(
        "PRAGMA auto_vacuum = INCREMENTAL",
        "PRAGMA journal_mode = WAL",
        "PRAGMA secure_delete = OFF",
        "PRAGMA application_id = " + 0x4b4d4449,
        "PRAGMA user_version = 1",
        "CREATE TABLE log (revision INTEGER PRIMARY KEY, key TEXT NOT NULL, value BLOB)",
        "CREATE TABLE claims (name TEXT PRIMARY KEY, holder TEXT NOT NULL) WITHOUT ROWID",
        "CREATE TABLE state (compacted INTEGER NOT NULL)",
        "INSERT INTO state VALUES (3)",
        row.formatted(2, "secrets/n/gone", object("hunter0".repeat(9000))),
        row.formatted(3, "things/a", object("plain")),
        row.formatted(4, "secrets/n/a", object("hunter1")),
        row.formatted(5, "secrets/n/a", object("hunter2")),
        "DELETE FROM log WHERE revision = 2");
    assertThat(onDisk()).contains("hunter0", "hunter1", "hunter2");

    Store migrating = open();
    assertThat(onDisk()).doesNotContain("hunter");
    migrating.close();

    assertThat(ByteBuffer.wrap(Files.readAllBytes(file())).getInt(60))
        .as("user_version")
        .isEqualTo(2);
    Store store = open();
    assertThat(store.revision()).isEqualTo(5);
    assertThat(contents(store.list("things/", "", 0))).containsExactly("things/a=plain");
    assertThat(contents(store.list("secrets/", "", 0))).containsExactly("secrets/n/a=hunter2");
    assertThat(contents(store.list("secrets/", "", 4))).containsExactly("secrets/n/a=hunter1");
  }

  @Test
  void aMissingKeyIsRefusedUntilItIsBack() throws IOException {
    try (Store store = open()) {
      put(store, "secrets/n/a", "hunter2");
    }
    Path keys = folder.resolve(Sealer.FILE);
    Files.move(keys, folder.resolve("away"));
    assertRefused("secrets-key-missing");
    assertThat(keys).doesNotExist();
    Files.writeString(keys, "{}");
    assertRefused("secrets-key-missing");

    Files.move(folder.resolve("away"), keys, StandardCopyOption.REPLACE_EXISTING);
    assertThat(contents(open().list("secrets/", "", 0))).containsExactly("secrets/n/a=hunter2");
  }

  @Test
  void aSealedValueOpensOnlyInItsOwnPlace() {
    Sealer sealer = sealer();
    byte[] sealed = sealer.seal("secrets/bank/key", new byte[] {'{', '}'});
    assertThat(sealer.open("secrets/bank/key", sealed)).asString().isEqualTo("{}");
    assertThatThrownBy(() -> sealer.open("secrets/mine/key", sealed))
        .hasMessageContaining("does not decrypt");
  }

  @Test
  void aRetiredKeyLeavesNoTrace() throws IOException {
    Store store = open();
    long first = put(store, "secrets/n/a", "1");
    long second = put(store, "secrets/n/a", "2");
    String old = keysOf(store).keys().getLast().id();
    assertThat(onDisk()).contains(old);

    keysOf(store).rotate();
    put(store, "secrets/n/b", "3");
    keysOf(store).retire();

    assertThat(DiskText.under(folder)).doesNotContain(old);
    store.close();
    store = open();
    assertThat(store.get("secrets/n/a").revision()).isEqualTo(second);
    assertThat(contents(store.list("secrets/", "", first))).containsExactly("secrets/n/a=1");
    assertThat(contents(store.list("secrets/", "", 0)))
        .containsExactly("secrets/n/a=2", "secrets/n/b=3");
  }

  @Test
  void aRotationThatWasCutShortIsFinishedAtTheNextStart() throws IOException {
    try (Store store = open()) {
      put(store, "secrets/n/a", "1");
    }
    Sealer sealer = sealer();
    String old = sealer.keys().getLast().id();
    sealer.change(sealer.withNewKey());

    assertThat(contents(open().list("secrets/", "", 0))).containsExactly("secrets/n/a=1");
    assertThat(onDisk()).doesNotContain(old);
  }

  @Test
  void onlyItsOwnerCanReadTheFiles() throws IOException {
    put(open(), "things/a", "secret");
    try (Stream<Path> files = Files.list(file().getParent())) {
      for (Path each : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(each)))
            .isEqualTo("rw-------");
      }
    }
  }

  @Test
  void compactionReturnsSpace() throws IOException {
    Store store = open(SMALL_HISTORY);
    IntStream.range(0, 40).forEach(i -> put(store, "things/" + i, "x".repeat(500_000)));
    IntStream.range(0, 40).forEach(i -> delete(store, "things/" + i));
    IntStream.range(0, 200).forEach(_ -> put(store, "things/small", "x".repeat(1000)));
    store.close();
    assertThat(Files.size(file())).isLessThan(3 << 20);
  }

  @Test
  void aSecondStoreOnOneFileIsRefused() {
    open().close();
    open();
    assertRefused("store-in-use");
  }

  @ParameterizedTest
  @CsvSource({"user_version = 3, store-too-new", "application_id = 7, store-foreign"})
  void whatIsNotOursToReadIsLeftUntouched(String pragma, String code)
      throws IOException, SQLException {
    open().close();
    sql("PRAGMA " + pragma);
    byte[] before = Files.readAllBytes(file());
    assertRefused(code);
    assertThat(file()).hasBinaryContent(before);
  }

  @Test
  void aDamagedFileIsNeverReplaced() throws IOException {
    SafeFiles.write(file(), "not a database ".repeat(100));
    assertRefused("store-damaged");
    assertThat(file()).hasContent("not a database ".repeat(100));
  }

  @Test
  void oneChangedLetterOfAnObjectIsNoticed() throws IOException {
    Store store = open();
    put(store, "things/a", "precious");
    store.close();
    Files.writeString(
        file(), Files.readString(file(), ISO_8859_1).replace("precious", "previous"), ISO_8859_1);
    assertRefused("store-damaged");
  }

  @Test
  void aFileThatIsCutShortIsNoticed() throws IOException {
    Store store = open();
    IntStream.range(0, 20).forEach(i -> put(store, "things/" + i, "x".repeat(5000)));
    store.close();
    byte[] half = Arrays.copyOf(Files.readAllBytes(file()), (int) Files.size(file()) / 2);
    Files.write(file(), half);
    assertThatThrownBy(this::open).hasMessageContaining("kemudi restore --replace");
    assertThat(file()).hasBinaryContent(half);
  }

  @Test
  void rowsWithoutChecksumsAreRead() throws SQLException {
    Store store = open();
    put(store, "things/a", "1");
    store.close();
    try (var connection = DriverManager.getConnection("jdbc:sqlite:" + file().toUri());
        var statement = connection.createStatement()) {
      statement.execute("ALTER TABLE log DROP COLUMN checksum");
    }
    Store again = open();
    put(again, "things/b", "2");
    assertThat(contents(again.list("things/", "", 0))).containsExactly("things/a=1", "things/b=2");
  }

  /// `KEMUDI_UPDATES=1000000` makes it the long test.
  @Test
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void updatesOfOneObjectLeaveFilesAndHeapFlat() throws IOException {
    int updates = Integer.parseInt(System.getenv().getOrDefault("KEMUDI_UPDATES", "3000"));
    long history = updates < 100_000 ? 256 << 10 : MemoryStore.HISTORY_BYTES;
    Store store = open(history);
    String value = "x".repeat(updates < 100_000 ? 8000 : 1000);
    List<Long> files = new ArrayList<>();
    List<Long> heap = new ArrayList<>();
    for (int fifth = 0; fifth < 5; fifth++) {
      IntStream.range(0, updates / 5).forEach(_ -> put(store, "things/a", value));
      files.add(Files.size(file()) + Files.size(Path.of(file() + "-wal")));
      System.gc();
      heap.add(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    }
    System.out.println(
        "after each fifth of " + updates + " updates: files " + files + ", heap " + heap);
    assertThat(files.getLast()).isLessThan(files.getFirst() + (2 << 20));
    if (updates >= 100_000) { // only then is this test alone in its JVM
      assertThat(heap.getLast()).isLessThan(heap.getFirst() + (2 << 20));
    }
    long remembered = history / value.length();
    assertThatThrownBy(() -> revisionsSince(store, "things", store.revision() - remembered - 1))
        .isInstanceOf(CompactedException.class);
  }

  private void assertRefused(String code) {
    assertThatThrownBy(this::open)
        .isInstanceOfSatisfying(
            Problem.class, problem -> assertThat(problem.code()).isEqualTo(code));
  }
}
