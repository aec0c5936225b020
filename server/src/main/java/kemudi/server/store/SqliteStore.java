package kemudi.server.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.server.store.Store.Change;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The store of a single server, in one SQLite file.
///
/// One thread writes. It takes every commit that has queued up while the last transaction was
/// reaching the disk and stores them in the next one, so writers share the wait.
///
/// When the disk is full, the store gives up its [Reserve] and most of its history, and takes only
/// commits that need next to no room: deletions, and the updates that go with deleting and with
/// running pods. It looks for room again at each commit.
public final class SqliteStore extends MemoryStore {
  private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);

  private static final int LARGEST_GROUP = 256;
  private static final long HISTORY_BYTES_WHEN_FULL = 256 << 10;

  /// A commit on its way to the disk, already encoded by the thread that waits for it.
  private static final class Pending {
    final Commit commit;
    final byte @Nullable [] value;
    final CompletableFuture<Optional<Change>> outcome = new CompletableFuture<>();

    Pending(Commit commit) {
      this.commit = commit;
      this.value = commit.object() == null ? null : Entry.encode(commit.object());
    }
  }

  private final Path file;
  private final Reserve reserve;
  private final long historyBytes;
  private final BlockingQueue<Pending> queue = new LinkedBlockingQueue<>();

  private volatile boolean open;
  private @Nullable Thread writer;
  private volatile @Nullable SqliteSealing sealing;

  // The writer's own: rows that memory has forgotten, and that a later transaction deletes.
  private final List<Long> obsolete = new ArrayList<>();
  private long obsoleteBytes;
  private long forgotten;
  private boolean full;

  public SqliteStore(Path file, Sealer sealer) {
    this(file, sealer, HISTORY_BYTES);
  }

  /// Takes the memory that past revisions may fill, for watches and paged lists to continue from.
  public SqliteStore(Path file, Sealer sealer, long historyBytes) {
    super(sealer, historyBytes);
    this.file = file.toAbsolutePath();
    this.reserve = Reserve.beside(this.file);
    this.historyBytes = historyBytes;
  }

  @Override
  public void restore(Dump dump) {
    createIfMissing();
    try (SqliteLog log = SqliteLog.open(file)) {
      log.transaction(() -> log.fill(dump));
    } catch (SQLException e) {
      throw SqliteLog.explain(file, e);
    }
  }

  @Override
  public void start() {
    createIfMissing();
    if (reserve.freeBytes() < 1 << 20) { // even opening writes
      reserve.release();
    }
    SqliteLog log = null;
    try {
      SqliteLog opened = SqliteLog.open(file);
      log = opened;
      load(opened);
      if (!reserve.take()) {
        economize(opened);
      }
      open = true;
      // A platform thread, because a native call that waits for the disk would hold a carrier.
      writer = Thread.ofPlatform().name("store").daemon().start(() -> write(opened));
    } catch (SQLException e) {
      closeQuietly(log);
      throw SqliteLog.explain(file, e);
    } catch (Problem e) {
      closeQuietly(log);
      throw e;
    }
  }

  private void createIfMissing() {
    try {
      if (!Files.exists(file)) { // Secrets are in it; SQLite gives its other files the same mode
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
    } catch (IOException e) {
      throw new Problem(
          "store-failed",
          "Cannot create the database " + file + ": " + e,
          "Check that its folder is writable.",
          e);
    }
  }

  private void load(SqliteLog log) throws SQLException {
    long compacted = log.compacted();
    memory.restart(compacted, List.of());
    forgotten = compacted;
    log.readClaims(claims::put);
    AtomicBoolean sawStale = new AtomicBoolean();
    log.read(
        (revision, key, value) -> {
          Entry entry = value == null ? null : new Entry(key, revision, sealer.open(key, value));
          if (value != null && sealer.isStale(key, value)) {
            sawStale.set(true);
          }
          if (revision > compacted) {
            memory.append(revision, key, entry, this::forget);
          } else if (entry != null) {
            memory.restore(entry);
          }
        });
    sealing = new SqliteSealing(file, log, sealer);
    sealing.settle(sawStale.get());
  }

  /// Once started.
  public Rotatable secretKeys() {
    return requireNonNull(sealing);
  }

  /// Memory is never behind, since this process makes every commit.
  @Override
  public void barrier() {}

  @Override
  public Optional<Change> commit(Commit commit) {
    requireSound(commit);
    Pending pending = new Pending(commit);
    queue.add(pending);
    if (!open && queue.remove(pending)) {
      throw closed();
    }
    try {
      return pending.outcome.get();
    } catch (ExecutionException e) {
      throw (RuntimeException) requireNonNull(e.getCause());
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  private void write(SqliteLog log) {
    List<Pending> group = new ArrayList<>();
    try {
      while (true) {
        group.add(queue.take());
        queue.drainTo(group, LARGEST_GROUP - 1);
        try {
          synchronized (log) {
            storeWithinRoom(group, log);
          }
        } catch (SQLException e) {
          Problem problem = SqliteLog.explain(file, e);
          LOG.error(problem.getMessage());
          group.forEach(pending -> pending.outcome.completeExceptionally(problem));
        }
        group.clear();
      }
    } catch (InterruptedException _) {
      // closing
    } finally {
      open = false;
      queue.drainTo(group);
      group.forEach(pending -> pending.outcome.completeExceptionally(closed()));
      closeQuietly(log);
    }
  }

  private void storeWithinRoom(List<Pending> group, SqliteLog log) throws SQLException {
    if (full && reserve.take()) {
      full = false;
      memory.limit(historyBytes, this::forget);
      log.stopEconomizing();
      LOG.info("the disk of {} has room again", file);
    }
    try {
      store(group, log);
    } catch (SQLException e) {
      if (!SqliteLog.isFull(e)) {
        throw e;
      }
      economize(log);
      store(group, log);
    }
  }

  private void economize(SqliteLog log) {
    if (!full) {
      LOG.error(reserve.refusal(file).getMessage());
    }
    full = true;
    reserve.release();
    memory.limit(Math.min(historyBytes, HISTORY_BYTES_WHEN_FULL), this::forget);
    try {
      log.economize();
    } catch (SQLException e) {
      LOG.debug("something else has taken the reserve's space", e);
    }
  }

  private void store(List<Pending> group, SqliteLog log) throws SQLException {
    List<Pending> accepted = accept(group);
    long first = revision() + 1;
    boolean compacting = obsoleteBytes > (full ? 0 : historyBytes / 16);
    if (!accepted.isEmpty()) {
      log.transaction(
          () -> {
            if (compacting) { // first, so that a full disk can reuse the space
              log.compact(forgotten, obsolete);
            }
            for (int i = 0; i < accepted.size(); i++) {
              Commit commit = accepted.get(i).commit;
              byte[] value = accepted.get(i).value;
              log.append(
                  first + i, commit, value == null ? null : sealer.seal(commit.key(), value));
            }
          });
      if (compacting) {
        obsolete.clear();
        obsoleteBytes = 0;
      }
    }
    for (int i = 0; i < accepted.size(); i++) {
      publish(accepted.get(i), first + i);
    }
    // The losers hear last, so that their next attempt reads what they lost to.
    group.forEach(pending -> pending.outcome.complete(Optional.empty()));
  }

  /// The commits whose preconditions hold once those before them in the group are counted.
  private List<Pending> accept(List<Pending> group) {
    List<Pending> accepted = new ArrayList<>();
    Map<String, Long> revisions = new HashMap<>();
    Map<String, Boolean> held = new HashMap<>();
    BiPredicate<String, Long> isAt =
        (key, revision) -> {
          Entry stored = get(key);
          return revision.equals(
              revisions.getOrDefault(key, stored == null ? 0 : stored.revision()));
        };
    for (Pending pending : group) {
      Commit commit = pending.commit;
      if (!pending.outcome.isDone()
          && isAt.test(commit.key(), commit.expected())
          && commit.guards().entrySet().stream()
              .allMatch(guard -> isAt.test(guard.getKey(), guard.getValue()))
          && commit.taken().stream()
              .noneMatch(claim -> held.getOrDefault(claim, isClaimed(claim)))) {
        if (full && Reserve.needsRoom(pending.value, get(pending.commit.key()))) {
          pending.outcome.completeExceptionally(reserve.refusal(file));
          continue;
        }
        accepted.add(pending);
        revisions.put(commit.key(), pending.value == null ? 0 : revision() + accepted.size());
        commit.released().forEach(claim -> held.put(claim, false));
        commit.taken().forEach(claim -> held.put(claim, true));
      }
    }
    return accepted;
  }

  private void publish(Pending pending, long revision) {
    Commit commit = pending.commit;
    Entry entry =
        pending.value == null
            ? null
            : new Entry(commit.key(), revision, pending.value, requireNonNull(commit.object()));
    synchronized (changing) {
      commit.released().forEach(claims::remove);
      commit.taken().forEach(claim -> claims.put(claim, commit.key()));
      pending.outcome.complete(
          Optional.of(memory.append(revision, commit.key(), entry, this::forget)));
    }
  }

  private void forget(Change change) {
    forgotten = change.revision();
    if (change.before() != null) {
      obsolete.add(change.before().revision());
      obsoleteBytes += change.before().bytes().length;
    }
    if (change.after() == null) {
      obsolete.add(change.revision());
    }
  }

  private void closeQuietly(@Nullable SqliteLog log) {
    try {
      if (log != null) {
        log.close();
      }
    } catch (SQLException e) {
      LOG.warn("{} did not close cleanly", file, e);
    }
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.interrupt();
      try {
        writer.join();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
