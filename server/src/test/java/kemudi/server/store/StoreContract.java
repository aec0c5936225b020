package kemudi.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Problem;
import kemudi.server.store.Store.Change;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// What every store promises. A store's own test extends this.
abstract class StoreContract {
  static final long SMALL_HISTORY = 16 << 10;

  private final Lifecycle opened = new Lifecycle();

  /// A store, not yet started, over this test's data.
  abstract DurableStore store(long historyBytes);

  Store open(long historyBytes) {
    return opened.start(store(historyBytes));
  }

  <T extends Store> T start(T store) {
    return opened.start(store);
  }

  Store open() {
    return open(1 << 20);
  }

  @AfterEach
  void closeStores() {
    opened.close();
  }

  static JsonObject object(String value) {
    return JsonObject.of("kind", "Thing")
        .with("metadata", JsonObject.of("name", "n"))
        .with("value", value);
  }

  static long put(Store store, String key, String value) {
    Entry old = store.get(key);
    return store
        .commit(Commit.put(key, old == null ? 0 : old.revision(), object(value)))
        .orElseThrow()
        .revision();
  }

  static long delete(Store store, String key) {
    return store.commit(Commit.delete(key, store.get(key).revision())).orElseThrow().revision();
  }

  static List<String> contents(Store.Snapshot snapshot) {
    return snapshot.entries().stream()
        .map(entry -> entry.key() + "=" + entry.tree().string("value"))
        .toList();
  }

  static List<Long> revisionsSince(Store store, String collection, long since)
      throws InterruptedException {
    return store.changes(collection, since, Duration.ZERO).changes().stream()
        .map(Change::revision)
        .toList();
  }

  @Test
  void theStoreAssignsTheResourceVersion() throws IOException {
    Store store = open();
    JsonObject stale =
        object("v").edit("metadata", metadata -> metadata.with("resourceVersion", "999"));
    long revision = store.commit(Commit.put("things/a", 0, stale)).orElseThrow().revision();

    JsonObject expected =
        object("v").edit("metadata", metadata -> metadata.with("resourceVersion", "" + revision));
    ByteArrayOutputStream typed = new ByteArrayOutputStream();
    ByteArrayOutputStream bare = new ByteArrayOutputStream();
    store.get("things/a").writeTo(typed, true);
    store.get("things/a").writeTo(bare, false);
    assertThat(revision).isEqualTo(store.revision()).isGreaterThan(1);
    assertThat(store.get("things/a").tree()).isEqualTo(expected);
    assertThat(
            JsonReader.read(
                typed.toByteArray(),
                path -> {
                  throw new AssertionError(path);
                }))
        .isEqualTo(expected);
    assertThat(JsonReader.read(bare.toByteArray())).isEqualTo(expected.without("kind"));
  }

  @Test
  void aCommitNeedsTheRevisionThatItExpects() {
    Store store = open();
    long first = put(store, "things/a", "1");
    put(store, "things/a", "2");

    assertThat(store.commit(Commit.put("things/a", 0, object("3")))).isEmpty();
    assertThat(store.commit(Commit.put("things/a", first, object("3")))).isEmpty();
    assertThat(store.commit(Commit.delete("things/a", first))).isEmpty();
    assertThat(contents(store.list("things/", "", 0))).containsExactly("things/a=2");
  }

  @Test
  void aGuardOnAnotherKeyStopsADeposedWriter() {
    Store store = open();
    long lease = put(store, "leases/leader", "me");
    assertThat(
            store.commit(Commit.put("things/a", 0, object("1")).guardedBy("leases/leader", lease)))
        .isPresent();
    put(store, "leases/leader", "another");
    assertThat(
            store.commit(Commit.put("things/b", 0, object("1")).guardedBy("leases/leader", lease)))
        .isEmpty();
  }

  @Test
  void aFencedWriterIsToldThatItIsDeposed() {
    Store store = open();
    Store fenced = new FencedStore(store, "leases/leader", put(store, "leases/leader", "me"));
    put(fenced, "things/a", "1");
    assertThat(fenced.commit(Commit.put("things/a", 0, object("2")))).isEmpty();
    put(store, "leases/leader", "another");

    assertThatThrownBy(() -> put(fenced, "things/a", "3")).hasMessageContaining("no longer leads");
    assertThatThrownBy(fenced::barrier).hasMessageContaining("no longer leads");
    assertThat(contents(store.list("things/", "", 0))).containsExactly("things/a=1");
  }

  @Test
  void aClaimHasOneHolderAndIsFreedWithIt() {
    Store store = open();
    Set<String> port = Set.of("port/80");
    List<Change> winners =
        IntStream.range(0, 50)
            .boxed()
            .gather(
                java.util.stream.Gatherers.mapConcurrent(
                    50,
                    i ->
                        store.commit(
                            Commit.put("things/" + i, 0, object("")).claiming(Set.of(), port))))
            .flatMap(Optional::stream)
            .toList();

    assertThat(winners).hasSize(1);
    assertThat(store.isClaimed("port/80")).isTrue();
    store.commit(
        Commit.delete(winners.getFirst().key(), winners.getFirst().revision())
            .claiming(port, Set.of()));
    assertThat(store.isClaimed("port/80")).isFalse();
  }

  @Test
  void aListShowsOnePrefixAtAnyRememberedRevision() {
    Store store = open();
    put(store, "things/one/a", "1");
    put(store, "things/one-more/a", "1");
    long then = put(store, "things/one/b", "1");
    put(store, "things/one/a", "2");
    delete(store, "things/one/b");
    put(store, "things/one/c", "1");

    assertThat(contents(store.list("things/one/", "", 0)))
        .containsExactly("things/one/a=2", "things/one/c=1");
    assertThat(contents(store.list("things/one/", "", then)))
        .containsExactly("things/one/a=1", "things/one/b=1");
    assertThat(contents(store.list("things/one/", "things/one/a", then)))
        .containsExactly("things/one/b=1");
  }

  @Test
  void aWatcherSeesEveryConcurrentWriteOnceAndInOrder() throws InterruptedException {
    Store store = open();
    long position = store.revision();
    int writers = 8;
    int rounds = 25;
    List<Long> values = new ArrayList<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < writers * rounds; i += rounds) {
        threads.execute(() -> IntStream.range(0, rounds).forEach(_ -> increment(store)));
      }
      while (values.size() < writers * rounds) {
        Store.Changes changes = store.changes("things", position, Duration.ofSeconds(30));
        assertThat(changes.changes()).isNotEmpty();
        changes
            .changes()
            .forEach(change -> values.add(Long.valueOf(change.after().tree().string("value"))));
        position = changes.revision();
      }
    }
    assertThat(values)
        .isEqualTo(
            java.util.stream.LongStream.rangeClosed(1, (long) writers * rounds).boxed().toList());
  }

  private static void increment(Store store) {
    Optional<Change> done = Optional.empty();
    while (done.isEmpty()) {
      Entry old = store.get("things/counter");
      long next = old == null ? 1 : Long.parseLong(old.tree().string("value")) + 1;
      done =
          store.commit(
              Commit.put("things/counter", old == null ? 0 : old.revision(), object("" + next)));
    }
  }

  @Test
  void whatIsForgottenIsRefusedAndNeverSkipped() throws InterruptedException {
    Store store = open(SMALL_HISTORY);
    long quietSince = put(store, "quiet/a", "1");
    long start = put(store, "things/a", "0");
    IntStream.range(0, 100).forEach(_ -> put(store, "things/a", "x".repeat(1000)));

    assertThatThrownBy(() -> revisionsSince(store, "things", start))
        .isInstanceOf(CompactedException.class);
    assertThatThrownBy(() -> store.list("things/", "", start))
        .isInstanceOf(CompactedException.class);
    assertThat(revisionsSince(store, "things", store.revision() - 2))
        .containsExactly(store.revision() - 1, store.revision());
    assertThat(revisionsSince(store, "quiet", quietSince)).isEmpty();
  }

  @Test
  void objectsClaimsAndHistorySurviveARestart() throws InterruptedException {
    Store store = open(SMALL_HISTORY);
    store.commit(Commit.put("things/old", 0, object("kept")).claiming(Set.of(), Set.of("port/80")));
    put(store, "things/gone", "1");
    delete(store, "things/gone");
    IntStream.range(0, 100).forEach(i -> put(store, "things/a", i + "x".repeat(1000)));
    long since = put(store, "things/b", "1");
    long last = delete(store, "things/b");
    List<String> before = contents(store.list("things/", "", 0));
    store.close();

    Store reopened = open(SMALL_HISTORY);
    assertThat(reopened.revision()).isEqualTo(last);
    assertThat(contents(reopened.list("things/", "", 0))).hasSize(2).isEqualTo(before);
    assertThat(reopened.isClaimed("port/80")).isTrue();
    Change deletion = reopened.changes("things", since, Duration.ZERO).changes().getFirst();
    assertThat(deletion.before().tree().string("value")).isEqualTo("1");
    assertThat(deletion.after()).isNull();
    assertThat(put(reopened, "things/c", "1")).isEqualTo(last + 1);
  }

  @Test
  void aClosedStoreRefusesWrites() {
    Store store = open();
    store.close();
    assertThatThrownBy(() -> put(store, "things/a", "1")).isInstanceOf(Problem.class);
  }

  @Test
  void aRestoredStoreHasTheDumpAndJumpsPastAllThatClientsHaveSeen() throws InterruptedException {
    Dump dump =
        new Dump(
            500,
            0,
            new TreeMap<>(
                Map.of(
                    "things/a", Entry.encode(object("1")), "others/b", Entry.encode(object("2")))),
            new TreeMap<>(Map.of("port/1", "things/a")));
    DurableStore store = store(SMALL_HISTORY);
    store.restore(dump);
    opened.start(store);

    assertThat(store.dump()).usingRecursiveComparison().ignoringFields("revision").isEqualTo(dump);
    assertThat(store.get("things/a").revision()).isGreaterThan(1_000_000_000);
    assertThatThrownBy(() -> revisionsSince(store, "things", 600))
        .isInstanceOf(CompactedException.class);
    assertThat(store.commit(Commit.put("things/a", 3, object("stale")))).isEmpty();
    assertThat(
            store.commit(
                Commit.put("things/c", 0, object("")).claiming(Set.of(), Set.of("port/1"))))
        .isEmpty();
    assertThat(
            store.commit(
                Commit.put("things/c", 0, object("3"))
                    .guardedBy("others/b", store.get("others/b").revision())))
        .isPresent();

    IntStream.range(0, 40).forEach(_ -> put(store, "things/a", "x".repeat(1000))); // compacts
    long last = put(store, "things/a", "last");
    store.close();
    Store again = open(SMALL_HISTORY);
    assertThat(contents(again.list("things/", "", 0)))
        .containsExactly("things/a=last", "things/c=3");
    assertThat(put(again, "things/a", "")).isEqualTo(last + 1);
    assertThat(revisionsSince(again, "things", last - 1)).containsExactly(last, last + 1);
  }

  @Test
  void aDumpKeepsSecretsEncryptedAndTellsWhenOneChanged() {
    DurableStore store = opened.start(store(1 << 20));
    long written = put(store, "secrets/n/a", "hunter2");
    put(store, "things/a", "");
    assertThat(store.dump().objects().get("secrets/n/a")).asString().doesNotContain("hunter2");
    assertThat(store.dump().newestSecret()).isEqualTo(written);
  }

  @Test
  void aDumpHasObjectsAndClaimsOfOneRevision() {
    DurableStore store = opened.start(store(1 << 20));
    CompletableFuture<Void> writing =
        CompletableFuture.runAsync(
            () ->
                IntStream.range(0, 100)
                    .forEach(
                        i ->
                            store.commit(
                                Commit.put("things/" + i, 0, object(""))
                                    .claiming(Set.of(), Set.of("port/" + i)))),
            Thread::startVirtualThread);
    do {
      Dump dump = store.dump();
      assertThat(Set.copyOf(dump.claims().values())).isEqualTo(dump.objects().keySet());
    } while (!writing.isDone());
    assertThat(store.dump().objects()).hasSize(100);
  }

  @Test
  void aReaderOfATopicSleepsThroughOtherChangesEvenIfTheyAreForgotten() throws Exception {
    Store store = open(SMALL_HISTORY);
    long start = place(store, "pods/a/leaver", "one");
    List<Topic> topics =
        List.of(
            new Topic("a", "", ""),
            new Topic("", "leaver", ""),
            new Topic("a", "leaver", ""),
            new Topic("", "", "one"),
            new Topic("", "", "two"));
    List<FutureTask<Store.Changes>> readers = new ArrayList<>();
    for (Topic topic : topics) {
      readers.add(
          new FutureTask<>(() -> store.changes("pods", topic, start, Duration.ofMinutes(1))));
      Thread reader = Thread.ofPlatform().daemon().start(readers.getLast());
      Awaitility.await()
          .pollDelay(Duration.ZERO)
          .until(() -> reader.getState() == Thread.State.TIMED_WAITING);
    }

    for (int i = 0; i < 100; i++) {
      place(store, "pods/ab/no-leaver", "three" + i);
    }
    assertThatThrownBy(() -> store.changes("pods", start, Duration.ZERO))
        .isInstanceOf(CompactedException.class);
    assertThat(readers).noneMatch(FutureTask::isDone);
    long moved = place(store, "pods/a/leaver", "two");

    for (FutureTask<Store.Changes> reader : readers) {
      assertThat(reader.get().changes()).extracting(Store.Change::revision).containsExactly(moved);
    }
  }

  private static long place(Store store, String key, String node) {
    Entry old = store.get(key);
    JsonObject pod = object("").with("spec", JsonObject.of("nodeName", node));
    return store
        .commit(Commit.put(key, old == null ? 0 : old.revision(), pod))
        .orElseThrow()
        .revision();
  }
}
