package kemudi.server.store.robustness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import kemudi.server.store.robustness.Event.Watched;
import kemudi.server.store.robustness.Event.Wrote;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Records what clients see of a store under faults, and checks that history. `KEMUDI_FAULTS=200`
/// makes it the long test, and `KEMUDI_SEED` picks other moments.
@Timeout(value = 2, unit = TimeUnit.HOURS) // for the long test
class RobustnessTest {
  private static final long SEED = Long.parseLong(System.getenv().getOrDefault("KEMUDI_SEED", "1"));

  @TempDir Path folder;
  private final Random random = new Random(SEED);
  private final List<Event> history = Collections.synchronizedList(new ArrayList<>());
  private final AtomicLong acknowledged = new AtomicLong();
  private final List<Long> positions = new ArrayList<>(Collections.nCopies(Workload.WATCHERS, 1L));

  private static int faults(int inShort) {
    return Optional.ofNullable(System.getenv("KEMUDI_FAULTS"))
        .map(Integer::valueOf)
        .orElse(inShort);
  }

  @Test
  void sqliteUnderKills() throws IOException, InterruptedException, ClassNotFoundException {
    int kills = faults(6);
    for (int life = 1; life <= kills; life++) {
      boolean whileOpening = life % 5 == 3 && life < kills;
      liveAndDie(life, whileOpening ? 0 : random.nextInt(50, 250));
    }
    check(kills + " kills on SQLite");
  }

  /// Kills it a random moment after that many writes, and hears all that it had said by then.
  private void liveAndDie(int life, int writes)
      throws IOException, InterruptedException, ClassNotFoundException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-Dorg.sqlite.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                SqliteVictim.class.getName(),
                folder.resolve("objects.db").toString(),
                Long.toString(life + SEED * 10_000)));
    positions.forEach(position -> command.add(position.toString()));
    Path errors = folder.resolve("errors");
    Process victim = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    long target = acknowledged.get() + writes;
    boolean killed = false;
    try (ObjectInputStream in = new ObjectInputStream(victim.getInputStream())) {
      while (true) {
        record((Event) in.readObject());
        if (!killed && acknowledged.get() >= target) {
          Thread.sleep(Duration.ofNanos(random.nextLong(writes == 0 ? 600_000_000 : 5_000_000)));
          killed = victim.toHandle().destroyForcibly();
        }
      }
    } catch (EOFException | ObjectStreamException _) {
      assertThat(victim.waitFor())
          .as("SIGKILL, and not %s", Files.readString(errors))
          .isEqualTo(128 + 9);
    } finally {
      victim.destroyForcibly();
    }
  }

  @Test
  void etcdUnderKillsAndPartitions() throws IOException, InterruptedException {
    int faults = faults(2);
    try (EtcdTrio trio = new EtcdTrio(folder)) {
      trio.start();
      try (var _ = new Workload(SEED, trio.servers(), List.copyOf(positions), this::record)) {
        for (int fault = 0; fault < faults; fault++) {
          awaitWrites(random.nextInt(10, 60));
          int member = random.nextInt(1, 4);
          if (fault % 2 == 0) {
            trio.network.isolate(member);
            awaitWrites(200); // the others go on, and compact what this one has not seen
            assertThat(trio.servers().get(member - 1).get().revision()).isLessThan(latest(trio));
            trio.network.isolate(0);
            trio.awaitBack(member);
          } else {
            trio.kill(member);
            awaitWrites(20);
            trio.awaitBack(member);
            trio.restartStore(member);
          }
          long reached = latest(trio);
          EtcdTrio.await(
              "catching up",
              () -> trio.servers().stream().allMatch(each -> each.get().revision() > reached));
        }
        awaitWrites(50);
      }
    }
    check(faults + " kills and partitions on etcd");
  }

  private static long latest(EtcdTrio trio) {
    return trio.servers().stream().mapToLong(server -> server.get().revision()).max().orElseThrow();
  }

  private void awaitWrites(int more) throws InterruptedException {
    long target = acknowledged.get() + more;
    EtcdTrio.await("writes going on", () -> acknowledged.get() >= target);
  }

  private void record(Event event) {
    history.add(event);
    if (event instanceof Wrote) {
      acknowledged.incrementAndGet();
    } else if (event instanceof Watched watched) {
      positions.set(watched.watcher(), watched.until());
    }
  }

  private void check(String what) {
    List<Event> all = List.copyOf(history);
    Map<String, Long> counts =
        all.stream()
            .collect(
                Collectors.groupingBy(
                    event -> event.getClass().getSimpleName(),
                    TreeMap::new,
                    Collectors.counting()));
    System.out.println(what + ", seed " + SEED + ": " + counts);
    assertThat(counts).containsKeys("Wrote", "Refused", "Saw", "Watched");
    assertThat(Promises.broken(all, Workload.REMEMBERED)).isEmpty();
  }
}
