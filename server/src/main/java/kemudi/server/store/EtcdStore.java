package kemudi.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Threads;
import kemudi.server.etcd.EtcdClient;
import kemudi.server.etcd.EtcdFailure;
import kemudi.server.etcd.Wire;
import kemudi.server.store.Store.Change;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The store that several servers share, in etcd.
///
/// Memory changes only by one watch of all of etcd's keys, whichever server made the commit. So
/// each of etcd's revisions arrives here, and a barrier need only ask for the latest and wait for
/// it: no progress notification is needed. etcd is compacted to what memory has forgotten, and a
/// start replays what is left.
public final class EtcdStore extends MemoryStore {
  private static final Logger LOG = LoggerFactory.getLogger(EtcdStore.class);

  /// Longer than an election, so that callers are only delayed by one.
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /// A question that went to a leader which has gone is never answered, so it is soon asked again.
  private static final Duration ONE_ASKING = Duration.ofMillis(1500);

  private static final Duration PATIENCE_AT_START = Duration.ofMinutes(5);
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int RESTORED_AT_ONCE = 32;

  private final EtcdClient etcd;
  private final long compactEvery;
  private final SharedCall latest;
  private final Threads threads = new Threads("etcd store");
  private final EtcdSealing sealing;
  private final @Nullable EtcdRoom room;
  private volatile boolean open;

  /// Why the follower cannot go on, such as a key that this server lacks.
  private volatile @Nullable Problem stuck;

  /// Why the latest barrier failed, if it did.
  private volatile @Nullable EtcdFailure cutOff;

  /// See [EtcdKeys#SHIFT_KEY].
  private volatile long shift;

  /// The follower's own: how much memory has forgotten since it last had etcd compacted.
  private long forgottenBytes;

  /// Takes a client whose member is in touch with a majority by the time of the start, and the
  /// member's folder, on whose disk it keeps room.
  public EtcdStore(EtcdClient etcd, Sealer sealer, Path folder) {
    this(etcd, sealer, new EtcdRoom(folder), HISTORY_BYTES);
  }

  /// Takes the memory that past revisions may fill, and leaves the disk to the caller.
  public EtcdStore(EtcdClient etcd, Sealer sealer, long historyBytes) {
    this(etcd, sealer, null, historyBytes);
  }

  private EtcdStore(EtcdClient etcd, Sealer sealer, @Nullable EtcdRoom room, long historyBytes) {
    super(sealer, historyBytes);
    this.room = room;
    this.sealing = new EtcdSealing(etcd, sealer, this::barrier);
    this.etcd = etcd;
    this.compactEvery = historyBytes / 4;
    this.latest = new SharedCall(() -> etcd.revision(ONE_ASKING) + shift);
  }

  /// Each object gets a revision of its own, as any commit gives it.
  @Override
  public void restore(Dump dump) {
    Map<String, byte[]> pairs = new HashMap<>();
    pairs.put(EtcdKeys.SHIFT_KEY, Long.toString(dump.restoredOrigin()).getBytes(UTF_8));
    dump.objects().forEach((key, value) -> pairs.put(EtcdKeys.OBJECTS + key, value));
    dump.claims().forEach((name, key) -> pairs.put(EtcdKeys.CLAIMS + name, key.getBytes(UTF_8)));
    try {
      pairs.entrySet().stream()
          .map(pair -> EtcdKeys.setting(pair.getKey(), pair.getValue()))
          .gather(Gatherers.mapConcurrent(RESTORED_AT_ONCE, etcd::commit))
          .forEach(_ -> {});
    } catch (EtcdFailure e) {
      throw new Problem(
          "store-failed",
          "etcd has not taken the restored objects (" + e.getMessage() + ")",
          "Check that its disk has room, and run `kemudi up` again.",
          e);
    }
  }

  @Override
  public void start() {
    try {
      Wire.TxnReply marked = etcd.commit(EtcdKeys.marking());
      long now = marked.getHeader().getRevision();
      requireKnownFormat();
      shift = etcd.peek(EtcdKeys.SHIFT_KEY).map(Long::parseLong).orElse(0L);
      memory.restart(1 + shift, List.of()); // where etcd begins
      threads.start(this::follow);
      reach(now + shift, PATIENCE_AT_START);
      open = true;
      sealing.settle(marked.getSucceeded());
    } catch (EtcdFailure e) {
      throw noMajority(e);
    }
  }

  public Rotatable secretKeys() {
    return sealing;
  }

  private void requireKnownFormat() {
    String format = etcd.peek(EtcdKeys.FORMAT_KEY).orElse("");
    if (format.equals("1")) { // the same, with Secrets in plain text
      etcd.commit(EtcdKeys.raisingFormat());
    } else if (!format.equals(Integer.toString(EtcdKeys.FORMAT))) {
      throw new Problem(
          "store-too-new",
          "The objects in etcd have format "
              + format
              + ", and this release reads only up to "
              + EtcdKeys.FORMAT,
          "Run the newer kemudi that wrote them.");
    }
  }

  @Override
  public void barrier() {
    if (!open) {
      throw closed();
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      while (true) {
        try {
          reach(latest.get(), PATIENCE);
          cutOff = null;
          return;
        } catch (EtcdFailure e) {
          if (!open) {
            throw closed();
          }
          if (System.nanoTime() - deadline > 0) {
            cutOff = e;
            memory.wakeAll();
            throw noMajority(e);
          }
          Thread.sleep(PAUSE);
        }
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  /// A watcher is told when this server is cut off, as silence would pass for no news.
  @Override
  public Changes changes(String collection, Topic topic, long since, Duration patience)
      throws InterruptedException {
    requireMajority();
    Changes changes = super.changes(collection, topic, since, patience);
    requireMajority();
    return changes;
  }

  private void requireMajority() {
    EtcdFailure failure = cutOff;
    if (failure != null) {
      throw noMajority(failure);
    }
  }

  @Override
  public Optional<Change> commit(Commit commit) {
    requireSound(commit);
    if (!open) {
      throw closed();
    }
    Entry before = get(commit.key());
    if (revisionOf(before) != commit.expected()) {
      barrier();
      before = get(commit.key());
      if (revisionOf(before) != commit.expected()) {
        return Optional.empty();
      }
    }
    byte[] value = commit.object() == null ? null : Entry.encode(commit.object());
    if (room != null) {
      room.require(Reserve.needsRoom(value, before));
    }
    boolean sealed = commit.key().startsWith(Sealer.SEALED);
    long announced = sealing.announced(); // first: the sealer is never behind it
    byte[] stored = value == null ? null : sealer.seal(commit.key(), value);
    Wire.Txn transaction = EtcdKeys.transaction(commit, stored, shift);
    Wire.TxnReply reply;
    try {
      reply = etcd.commit(sealed ? EtcdKeys.underKeys(transaction, announced) : transaction);
    } catch (EtcdFailure e) {
      throw e.isFull()
          ? new Problem(
              "store-full",
              "etcd has reached its largest size",
              "Delete objects that are not needed.",
              e)
          : new Problem(
              "store-unconfirmed",
              "A majority of the servers has not confirmed the write (" + e.getMessage() + ")",
              "It may still take effect: read the object before you try again.",
              e);
    }
    long revision = reply.getHeader().getRevision() + shift;
    reach(revision, PATIENCE);
    if (!reply.getSucceeded()) {
      return sealed && announced != sealing.announced() ? commit(commit) : Optional.empty();
    }
    Entry after = get(commit.key()); // so that the writer and the watchers share one tree
    if (revisionOf(after) != revision) {
      after = value == null ? null : new Entry(commit.key(), revision, value);
    }
    return Optional.of(new Change(revision, before, after));
  }

  private static long revisionOf(@Nullable Entry entry) {
    return entry == null ? 0 : entry.revision();
  }

  private void reach(long revision, Duration patience) {
    try {
      long deadline = System.nanoTime() + patience.toNanos();
      while (!memory.await(revision, PAUSE)) {
        Problem cause = stuck;
        if (cause != null) {
          throw cause;
        }
        if (System.nanoTime() - deadline > 0) {
          throw new Problem(
              "store-behind",
              "This server has not caught up with etcd",
              "Try again, or ask another server.");
        }
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  private static Problem noMajority(EtcdFailure cause) {
    return new Problem(
        "no-majority",
        "This server is not in touch with a majority of the servers (" + cause.getMessage() + ")",
        "Ask another server, or bring back those that are away.",
        cause);
  }

  private void follow() throws InterruptedException {
    while (!threads.isClosed()) {
      try {
        long compacted = applyChanges();
        if (compacted > 0) {
          load(compacted);
          continue;
        }
      } catch (EtcdFailure e) {
        LOG.debug("etcd cannot be read now", e);
      } catch (Problem e) {
        if (stuck == null) {
          LOG.error(e.getMessage());
        }
        stuck = e;
        Thread.sleep(PATIENCE);
      }
      Thread.sleep(PAUSE);
    }
  }

  /// Follows etcd until the watch ends. Returns the oldest revision that etcd has if memory is
  /// further behind than that, and else 0.
  private long applyChanges() throws InterruptedException {
    BlockingQueue<Wire.WatchReply> replies = new LinkedBlockingQueue<>();
    long from = revision() - shift + 1;
    try (Threads watch = new Threads("etcd watch")) {
      watch.start(
          () -> {
            try {
              // One revision early: compaction at a revision may drop a deletion made in it,
              // unannounced.
              etcd.watchAll(from - 1, replies::add);
            } catch (EtcdFailure e) {
              LOG.debug("the watch of etcd ended", e);
            } finally {
              replies.add(Wire.WatchReply.newBuilder().setCanceled(true).build());
            }
          });
      while (true) {
        Wire.WatchReply reply = replies.take();
        if (reply.getCanceled()) {
          return reply.getCompactRevision();
        }
        reply.getEventsList().stream()
            .filter(event -> event.getKv().getModRevision() >= from)
            .collect(
                Collectors.groupingBy(
                    event -> event.getKv().getModRevision() + shift,
                    TreeMap::new,
                    Collectors.toList()))
            .forEach(this::apply);
      }
    }
  }

  private void apply(long revision, List<Wire.Event> events) {
    events.forEach(event -> sealing.notice(event.getKv()));
    synchronized (changing) {
      for (Wire.Event event : events) { // first, so that whoever sees the revision sees its claims
        nameUnder(EtcdKeys.CLAIMS, event.getKv())
            .ifPresent(
                event.getDeleted()
                    ? claims::remove
                    : claim -> claims.put(claim, event.getKv().getValue().toStringUtf8()));
      }
      for (Wire.Event event : events) {
        nameUnder(EtcdKeys.OBJECTS, event.getKv())
            .ifPresent(
                key ->
                    memory.append(
                        revision,
                        key,
                        event.getDeleted() ? null : entry(key, event.getKv()),
                        this::forget));
      }
      memory.advance(revision);
    }
    stuck = null;
  }

  private void load(long revision) {
    List<Entry> entries = new ArrayList<>();
    Map<String, String> held = new HashMap<>();
    etcd.readAll(
        revision,
        pair -> { // in the order of the keys, in which the handover comes before the objects
          sealing.notice(pair);
          nameUnder(EtcdKeys.OBJECTS, pair).ifPresent(key -> entries.add(entry(key, pair)));
          nameUnder(EtcdKeys.CLAIMS, pair)
              .ifPresent(claim -> held.put(claim, pair.getValue().toStringUtf8()));
        });
    synchronized (changing) {
      claims.keySet().retainAll(held.keySet());
      claims.putAll(held);
      memory.restart(revision + shift, entries);
    }
  }

  private static Optional<String> nameUnder(String prefix, Wire.KeyValue pair) {
    return Optional.of(pair.getKey())
        .filter(key -> key.startsWith(prefix))
        .map(key -> key.substring(prefix.length()));
  }

  private Entry entry(String key, Wire.KeyValue pair) {
    return new Entry(
        key, pair.getModRevision() + shift, sealing.open(key, pair.getValue().toByteArray()));
  }

  private void forget(Change change) {
    forgottenBytes += Revisions.cost(change);
    if (forgottenBytes > compactEvery) {
      forgottenBytes = 0;
      threads.start(
          () -> {
            try {
              etcd.compact(change.revision() - shift);
            } catch (EtcdFailure e) {
              LOG.debug("not compacted: another server was first, or a later try will do it", e);
            }
          });
    }
  }

  @Override
  public void close() {
    open = false;
    threads.close();
  }
}
