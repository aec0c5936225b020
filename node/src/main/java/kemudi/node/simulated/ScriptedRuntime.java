package kemudi.node.simulated;

import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kemudi.model.api.core.LifecycleHandler;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Probe;
import kemudi.model.control.Informer;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.Cidr;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.probes.Checks;
import kemudi.node.pods.probes.Finding;
import kemudi.node.pods.probes.Target;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.Footprint;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.RuntimeFailure;

/// The runtime of a simulated node, whose containers do as the [Script] says. It also answers their
/// probes.
final class ScriptedRuntime extends MemoryRuntime implements Checks, AutoCloseable {
  /// Not root, so that a pod with `runAsNonRoot` may start.
  private static final long IMAGE_USER = 65_532;

  private final NodeContext context;
  private final Script script;
  private final Consumer<String> wake;
  private final Informer<Pod> pods;
  private final Informer<Node> nodes;
  private final Map<String, Timers.Timer> endings = new HashMap<>();
  private final Set<String> images = ConcurrentHashMap.newKeySet();
  private long lastAddress;

  /// `wake` hears the uid of each pod in which something has changed.
  ScriptedRuntime(NodeContext context, Script script, Consumer<String> wake) {
    super(context.timers());
    this.context = context;
    this.script = script;
    this.wake = wake;
    this.pods = context.pods();
    this.nodes = context.informers().of(Node.TYPE);
  }

  /// The addresses that the server has given this node for its pods.
  Optional<Cidr> range() {
    return nodes
        .find(ObjectKey.cluster(context.name()))
        .flatMap(node -> Cidr.tryParse(node.spec().podCIDR()));
  }

  /// Goes round the range, as the real network does, so that an address is not reused at once.
  @Override
  protected synchronized List<String> addressesFor(Cri.SandboxConfig config) {
    if (pods.find(
            new ObjectKey(config.getMetadata().getNamespace(), config.getMetadata().getName()))
        .filter(pod -> pod.spec().hostNetwork())
        .isPresent()) {
      return List.of();
    }
    Set<String> taken =
        sandboxes().stream().flatMap(each -> each.addresses().stream()).collect(Collectors.toSet());
    Optional<Cidr> range = range();
    long usable =
        range.map(Cidr::size).orElse(0L) - 3; // but for the network, gateway and broadcast
    for (long tries = 0; tries < usable; tries++) {
      String address = range.orElseThrow().address(2 + lastAddress++ % usable).toString();
      if (!taken.contains(address)) {
        return List.of(address);
      }
    }
    throw new RuntimeFailure(GrpcStatus.UNKNOWN, "the node has no free pod address", null);
  }

  @Override
  protected void ended(String podUid) {
    wake.accept(podUid);
  }

  @Override
  public synchronized void startContainer(String id) {
    super.startContainer(id);
    find(id).ifPresent(this::obey);
  }

  /// Has the containers that run follow a script that has changed.
  synchronized void review() {
    instances().stream().filter(Instance::isRunning).forEach(this::obey);
  }

  private void obey(Instance run) {
    cancelEnding(run.id());
    if (conductOf(run) instanceof Conduct.Exits(int code, Duration after)) {
      Instant now = context.timers().instant();
      Duration left = Duration.between(now, run.startedAt().orElse(now).plus(after));
      if (left.isPositive()) {
        endings.put(run.id(), context.timers().after(left, () -> end(run.id(), code)));
      } else {
        end(run.id(), code);
      }
    }
  }

  private void cancelEnding(String id) {
    Optional.ofNullable(endings.remove(id)).ifPresent(Timers.Timer::cancel);
  }

  private Conduct conductOf(Instance run) {
    return pods.find(podOf(run))
        .flatMap(pod -> Member.named(pod, run.name()).map(member -> script.conductOf(pod, member)))
        .orElse(Conduct.RUNS);
  }

  /// Ends a pod's running container of this name, and returns whether there was one.
  synchronized boolean exit(ObjectKey pod, String container, int code) {
    Optional<Instance> found =
        instances().stream()
            .filter(
                run -> run.isRunning() && run.name().equals(container) && podOf(run).equals(pod))
            .findFirst();
    found.ifPresent(run -> end(run.id(), code));
    return found.isPresent();
  }

  @Override
  public synchronized void removeContainer(String id) {
    cancelEnding(id);
    super.removeContainer(id);
  }

  @Override
  public synchronized void removeSandbox(String id) {
    instances().stream()
        .filter(run -> run.sandboxId().equals(id))
        .forEach(run -> cancelEnding(run.id()));
    super.removeSandbox(id);
  }

  @Override
  public Finding run(Probe action, Target target, Duration timeout) {
    return Finding.PASSED;
  }

  @Override
  public Finding hook(LifecycleHandler hook, Target target, Duration timeout) {
    return Finding.PASSED;
  }

  @Override
  public synchronized boolean holdsBack(String containerId) {
    return find(containerId).map(this::conductOf).filter(Conduct.UNREADY::equals).isPresent();
  }

  @Override
  public Cri.ExecSyncResponse exec(String id, List<String> command, Duration timeout) {
    return Cri.ExecSyncResponse.getDefaultInstance();
  }

  @Override
  public Optional<Cri.Image> findImage(String name) {
    if (!images.contains(name) || script.isMissing(name)) {
      return Optional.empty();
    }
    Cri.Image.Builder image = Cri.Image.newBuilder().setId(name);
    image.getUidBuilder().setValue(IMAGE_USER);
    return Optional.of(image.build());
  }

  @Override
  public String pullImage(String name, Optional<Cri.Login> login) {
    if (script.isMissing(name)) {
      throw new RuntimeFailure(
          GrpcStatus.NOT_FOUND, "failed to pull image \"" + name + "\": not found", null);
    }
    images.add(name);
    return name;
  }

  @Override
  public void removeImage(String name) {
    images.remove(name);
  }

  @Override
  public List<Cri.Image> unusedImages() {
    return List.of();
  }

  @Override
  public void resizeContainer(String id, Cri.Resources resources) {}

  @Override
  public Map<String, Footprint> layers() {
    return Map.of();
  }

  @Override
  public synchronized void close() {
    List.copyOf(endings.keySet()).forEach(this::cancelEnding);
  }
}
