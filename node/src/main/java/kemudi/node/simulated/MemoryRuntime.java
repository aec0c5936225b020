package kemudi.node.simulated;

import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.object.ObjectKey;
import kemudi.node.runtime.ContainerRuntime;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.Observed;
import kemudi.node.runtime.RuntimeFailure;
import kemudi.node.runtime.Sandbox;

/// Sandboxes and containers that are only entries in a map. A container runs until it is stopped or
/// [#end] ends it. Addresses and images are left to the subclass.
public abstract class MemoryRuntime implements ContainerRuntime {
  private record Placed(Sandbox sandbox, String podUid) {}

  private final InstantSource clock;
  private final Map<String, Placed> sandboxes = new LinkedHashMap<>();
  private final Map<String, Instance> instances = new LinkedHashMap<>();
  private int made;

  protected MemoryRuntime(InstantSource clock) {
    this.clock = clock;
  }

  /// The addresses of a new sandbox, or a [RuntimeFailure] if it cannot be made.
  protected abstract List<String> addressesFor(Cri.SandboxConfig config);

  /// Hears, under this runtime's lock, that one of a pod's containers has ended.
  protected abstract void ended(String podUid);

  /// How many sandboxes and containers there have been.
  protected final synchronized int made() {
    return made;
  }

  protected final synchronized List<Sandbox> sandboxes() {
    return sandboxes.values().stream().map(Placed::sandbox).toList();
  }

  protected final synchronized List<Instance> instances() {
    return List.copyOf(instances.values());
  }

  protected final synchronized Optional<Instance> find(String containerId) {
    return Optional.ofNullable(instances.get(containerId));
  }

  protected final synchronized ObjectKey podOf(Instance run) {
    return placed(run.sandboxId()).sandbox().pod();
  }

  private Placed placed(String sandboxId) {
    return Optional.ofNullable(sandboxes.get(sandboxId)).orElseThrow(() -> missing(sandboxId));
  }

  private static RuntimeFailure missing(String id) {
    return new RuntimeFailure(GrpcStatus.NOT_FOUND, id + ": not found", null);
  }

  /// Ends a container, if it runs.
  public final synchronized void end(String containerId, int code) {
    Instance run = instances.get(containerId);
    if (run != null && run.isRunning()) {
      var exit = new Instance.Exit(code, clock.instant(), code == 0 ? "Completed" : "Error", "");
      put(run, Instance.State.EXITED, run.startedAt(), Optional.of(exit));
      ended(placed(run.sandboxId()).podUid());
    }
  }

  /// Ends everything, as a reboot does.
  public final synchronized void reboot() {
    List.copyOf(sandboxes.keySet()).forEach(this::stopSandbox);
  }

  private void put(
      Instance run,
      Instance.State state,
      Optional<Instant> startedAt,
      Optional<Instance.Exit> exit) {
    instances.put(
        run.id(),
        new Instance(
            run.id(),
            run.sandboxId(),
            run.name(),
            run.attempt(),
            state,
            startedAt,
            exit,
            run.image(),
            run.imageId(),
            run.notes()));
  }

  @Override
  public synchronized Observed observe(String podUid) {
    List<Sandbox> own =
        sandboxes.values().stream()
            .filter(each -> each.podUid().equals(podUid))
            .map(Placed::sandbox)
            .toList();
    return new Observed(
        own, own.stream().flatMap(sandbox -> inside(sandbox.id()).stream()).toList());
  }

  private List<Instance> inside(String sandboxId) {
    return instances.values().stream().filter(run -> run.sandboxId().equals(sandboxId)).toList();
  }

  @Override
  public synchronized Map<String, Set<String>> survey() {
    return sandboxes.values().stream()
        .collect(
            Collectors.groupingBy(
                Placed::podUid,
                Collectors.mapping(each -> each.sandbox().toString(), Collectors.toSet())));
  }

  @Override
  public String runSandbox(Cri.SandboxConfig config, String handler) {
    Cri.SandboxMetadata metadata = config.getMetadata();
    ObjectKey pod = new ObjectKey(metadata.getNamespace(), metadata.getName());
    synchronized (this) {
      List<String> addresses = addressesFor(config);
      String id = "sandbox" + ++made;
      sandboxes.put(
          id,
          new Placed(
              new Sandbox(id, pod, metadata.getAttempt(), true, addresses), metadata.getUid()));
      return id;
    }
  }

  @Override
  public synchronized void stopSandbox(String id) {
    inside(id).forEach(run -> end(run.id(), 255));
    sandboxes.computeIfPresent(
        id,
        (_, old) ->
            new Placed(
                new Sandbox(id, old.sandbox().pod(), old.sandbox().attempt(), false, List.of()),
                old.podUid()));
  }

  @Override
  public synchronized void removeSandbox(String id) {
    instances.values().removeIf(run -> run.sandboxId().equals(id));
    sandboxes.remove(id);
  }

  @Override
  public synchronized String createContainer(
      String sandboxId, Cri.ContainerConfig config, Cri.SandboxConfig sandbox) {
    String id = "container" + ++made;
    String image = config.getImage().getImage();
    instances.put(
        id,
        new Instance(
            id,
            sandboxId,
            config.getMetadata().getName(),
            config.getMetadata().getAttempt(),
            Instance.State.CREATED,
            Optional.empty(),
            Optional.empty(),
            image,
            image,
            config.getAnnotationsMap()));
    return id;
  }

  @Override
  public synchronized void startContainer(String id) {
    put(
        find(id).orElseThrow(() -> missing(id)),
        Instance.State.RUNNING,
        Optional.of(clock.instant()),
        Optional.empty());
  }

  @Override
  public void stopContainer(String id, Duration grace) {
    end(id, 0);
  }

  @Override
  public synchronized void removeContainer(String id) {
    instances.remove(id);
  }

  @Override
  public void reopenLog(String id) {}
}
