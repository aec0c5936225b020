package kemudi.server.store.robustness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import kemudi.model.FreePorts;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.http.EventLoops;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.server.context.EtcdConfig;
import kemudi.server.context.ServerConfig;
import kemudi.server.etcd.Etcd;
import kemudi.server.etcd.EtcdFailure;
import kemudi.server.etcd.Members;
import kemudi.server.store.EtcdStore;
import kemudi.server.store.Sealer;
import kemudi.server.store.Store;

/// Three real members of etcd on loopback, numbered from 1, each with a server's store.
final class EtcdTrio implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Lifecycle parts = new Lifecycle();
  private final SystemTimers timers = parts.own(new SystemTimers());
  private final EventLoops loops = parts.own(new EventLoops());
  private final int peerPort = FreePorts.next();
  private final Map<Integer, Etcd> members = new HashMap<>();
  private final Map<Integer, Store> stores = new ConcurrentHashMap<>();
  private final Map<Integer, ProcessHandle> processes = new ConcurrentHashMap<>();
  private final Path folder;
  final Switchboard network = parts.own(new Switchboard(peerPort));

  EtcdTrio(Path folder) {
    this.folder = folder;
  }

  static void await(String what, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!holds(condition)) {
      assertThat(System.nanoTime() - deadline).as(what).isNegative();
      Thread.sleep(20);
    }
  }

  private static boolean holds(BooleanSupplier condition) {
    try {
      return condition.getAsBoolean();
    } catch (EtcdFailure _) {
      return false; // an election
    }
  }

  void start() throws IOException, InterruptedException {
    for (int member = 1; member <= 3; member++) {
      add(member);
    }
    for (int member = 1; member <= 3; member++) {
      restartStore(member);
    }
  }

  private void add(int member) throws IOException, InterruptedException {
    String name = "m" + member;
    IpAddress address = IpAddress.parse("127.0.0." + member);
    network.add(member, () -> process(member));
    if (member > 1) {
      AtomicReference<Optional<String>> seed = new AtomicReference<>();
      await(
          "room for a learner",
          () ->
              seed.updateAndGet(_ -> first().addLearner(name, address, IpAddress.LOOPBACK))
                  .isPresent());
      SafeFiles.write(layout(member).data().resolve(Etcd.SEED_FILE), seed.get().orElseThrow());
      SafeFiles.write(
          layout(member).data().resolve(Etcd.AUTHORITY_FILE),
          Files.readString(layout(1).data().resolve(Etcd.AUTHORITY_FILE)));
    }
    EtcdConfig own = new EtcdConfig(name, FreePorts.next(), peerPort);
    ServerConfig config =
        new ServerConfig(
            layout(member),
            address,
            IpAddress.parse("127.0.1." + member),
            0,
            List.of(),
            ClusterNetwork.DEFAULT,
            Optional.of(own));
    members.put(member, parts.start(new Etcd(config, own, timers, loops.vertx())));
    if (member > 1) {
      await(
          "a vote for " + name,
          () ->
              first().list().stream()
                  .anyMatch(
                      each ->
                          each.name().equals(name) && (!each.learner() || first().promote(each))));
    }
    assertThat(members.get(member).awaitMajority(PATIENCE)).isTrue();
  }

  private Members first() {
    return members.get(1).members();
  }

  private Layout layout(int member) {
    return Layout.under(folder.resolve("m" + member));
  }

  private Optional<ProcessHandle> process(int member) {
    return Optional.ofNullable(
        processes.compute(
            member,
            (_, known) -> known != null && known.isAlive() ? known : search(member).orElse(null)));
  }

  private Optional<ProcessHandle> search(int member) {
    return ProcessHandle.current()
        .children()
        .filter(
            child ->
                child.info().commandLine().orElse("").contains(layout(member).data().toString()))
        .findFirst();
  }

  List<Supplier<Store>> servers() {
    return IntStream.rangeClosed(1, 3)
        .<Supplier<Store>>mapToObj(member -> () -> stores.get(member))
        .toList();
  }

  /// Sends SIGKILL to a member. It is started again as the daemon would.
  void kill(int member) {
    ProcessHandle victim = process(member).orElseThrow();
    victim.destroyForcibly();
    victim.onExit().join();
  }

  /// Returns once a member is in touch with the others.
  void awaitBack(int member) {
    assertThat(members.get(member).awaitMajority(PATIENCE)).isTrue();
  }

  /// Gives a server a store that knows only what etcd tells it, as after a restart of its daemon.
  void restartStore(int member) throws InterruptedException {
    await(
        "the store of member " + member,
        () -> {
          Store fresh =
              parts.own(
                  new EtcdStore(
                      members.get(member).client(),
                      new Sealer(
                          folder.resolve(Sealer.FILE),
                          timers,
                          () -> members.get(member).secretFor("test")),
                      Workload.HISTORY_BYTES));
          try {
            fresh.start();
          } catch (Problem _) {
            return false; // an election
          }
          Optional.ofNullable(stores.put(member, fresh)).ifPresent(Store::close);
          return true;
        });
  }

  @Override
  public void close() {
    parts.close();
  }
}
