package kemudi.node.pods;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.LifecycleHandler;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Probe;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informers;
import kemudi.model.host.Layout;
import kemudi.model.http.EventLoops;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.value.Quantity;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.config.Allowances;
import kemudi.node.pods.logs.LogFiles;
import kemudi.node.pods.pressure.Gauges;
import kemudi.node.pods.pressure.MachineGauges;
import kemudi.node.pods.pressure.Signal;
import kemudi.node.pods.probes.Checks;
import kemudi.node.pods.probes.Finding;
import kemudi.node.pods.probes.Target;
import kemudi.node.pods.volumes.PodFolders;
import kemudi.node.runtime.FakeMounts;
import kemudi.node.runtime.FakeRuntime;
import kemudi.node.runtime.PodGroups;
import kemudi.node.runtime.RuntimeState;

/// The pods of one node over fakes. The daemon can be restarted, while the rest stays.
public final class TestNode
    implements AutoCloseable, Surroundings.Gates, PodGroups, Checks, Gauges {
  private static final long PLENTY = 1L << 40;

  public final ManualTimers timers = new ManualTimers();
  public final FakeApi api = new FakeApi();
  public final FakeRuntime runtime = new FakeRuntime(timers);
  public final FakeMounts mounts = new FakeMounts();
  public final Map<String, PodGroups.Limits> limits = new ConcurrentHashMap<>();
  public final Map<String, String> admitted = new ConcurrentHashMap<>();
  public final List<String> hooks = new CopyOnWriteArrayList<>();

  /// The commands that fail when a probe or hook runs them.
  public final Set<String> failing = ConcurrentHashMap.newKeySet();

  /// What is free of each signal, out of [#PLENTY].
  public final Map<Signal, Long> free = new ConcurrentHashMap<>();

  /// By pod uid, its bytes of memory and its number of tasks alike.
  public final Map<String, Long> used = new ConcurrentHashMap<>();

  public final LogFiles logs;
  public final Layout layout;
  public NodeContext context;
  public Pods pods;
  private final Lifecycle daemon = new Lifecycle();
  private final EventLoops loops = new EventLoops();

  public TestNode(Path root) {
    layout = Layout.under(root);
    logs = new LogFiles(root.resolve("var-log"));
    runtime.localImages.add("app");
    start();
  }

  public void start() {
    context =
        new NodeContext(
            "node",
            IpAddress.parse("192.0.2.1"),
            layout,
            ClusterNetwork.DEFAULT,
            api,
            daemon.start(new Informers(api)),
            daemon.own(new EventRecorder(api, timers, "kubelet", "node")),
            timers,
            loops.vertx());
    pods =
        daemon.start(
            new Pods(
                context,
                new Surroundings(
                    runtime,
                    () -> new RuntimeState.Up("fake://1", Optional.empty()),
                    this,
                    this,
                    this,
                    new PodFolders(layout, mounts),
                    logs,
                    layout.config(),
                    new Allowances(1L << 30, false),
                    Map.of(
                        "cpu",
                        Quantity.of(2),
                        "memory",
                        Quantity.parse("1Gi"),
                        "pods",
                        Quantity.of(10)),
                    this,
                    Optional.of(Path.of("/sandbox.json")),
                    true)));
    runtime.onExit = pods::wake;
  }

  public void stop() {
    daemon.close();
  }

  /// The reason and message of each Event.
  public List<String> events() {
    return api.all(Event.TYPE).stream()
        .map(event -> event.reason() + ": " + event.message())
        .toList();
  }

  @Override
  public Optional<String> imageRefusal(String namespace, String image) {
    return image.startsWith("private") ? Optional.of("not yours") : Optional.empty();
  }

  @Override
  public void admit(Pod pod, IpAddress address) {
    admitted.put(pod.uid(), address.toString());
  }

  @Override
  public void release(String podUid) {
    admitted.remove(podUid);
  }

  @Override
  public String parent(PodGroups.Group group) {
    return group.podUid();
  }

  @Override
  public void limit(PodGroups.Group group, PodGroups.Limits given) {
    limits.put(group.podUid(), given);
  }

  @Override
  public void weighBurstable(long cpuShares) {}

  @Override
  public void remove(String podUid) {
    limits.remove(podUid);
  }

  @Override
  public long workingSet(PodGroups.Group group) {
    return used.getOrDefault(group.podUid(), 0L);
  }

  @Override
  public long workingSet(PodGroups.Group group, String containerId) {
    return workingSet(group);
  }

  @Override
  public long tasks(PodGroups.Group group) {
    return workingSet(group);
  }

  @Override
  public List<Gauges.Level> levels(Signal signal) {
    return List.of(new Gauges.Level(free.getOrDefault(signal, PLENTY), PLENTY, "/data"));
  }

  @Override
  public Map<Path, Long> sizes(Signal signal, List<Path> folders) {
    return new MachineGauges(Path.of("/proc"), List.of(), timers).sizes(signal, folders);
  }

  @Override
  public boolean isUnified() {
    return false;
  }

  @Override
  public Finding run(Probe action, Target target, Duration timeout) {
    return failing.contains(action.execOrEmpty().command().getFirst())
        ? Finding.failed("no")
        : Finding.PASSED;
  }

  @Override
  public Finding hook(LifecycleHandler hook, Target target, Duration timeout) {
    hooks.add(hook.execOrEmpty().command().getFirst());
    return run(new Probe(hook.json()), target, timeout);
  }

  @Override
  public void close() {
    stop();
    loops.close();
  }
}
