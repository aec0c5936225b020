package kemudi.node.runtime;

import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kemudi.node.simulated.MemoryRuntime;

/// A runtime in memory that notes what it is asked, with images and faults that a test sets.
public final class FakeRuntime extends MemoryRuntime {
  private static final String DIGEST = "@sha256:0";

  public final Set<String> localImages = ConcurrentHashMap.newKeySet();
  public final Set<String> remoteImages = ConcurrentHashMap.newKeySet();
  public final List<String> pulls = new CopyOnWriteArrayList<>();

  /// Each is a container's name and the seconds of grace that it was given.
  public final List<String> stops = new CopyOnWriteArrayList<>();

  public final Map<String, Cri.ContainerConfig> configs = new ConcurrentHashMap<>();
  public final Map<String, Cri.Resources> resized = new ConcurrentHashMap<>();

  /// By container name, the bytes that it has written.
  public final Map<String, Long> written = new ConcurrentHashMap<>();

  /// The local images that came from a registry, and so have a digest.
  public final Set<String> pulledImages = ConcurrentHashMap.newKeySet();

  public volatile Consumer<String> onExit = _ -> {};
  public volatile String sandboxComplaint = "";

  public volatile Cri.SandboxConfig lastSandbox = Cri.SandboxConfig.getDefaultInstance();

  /// New sandboxes wait for this.
  public volatile CompletableFuture<Boolean> sandboxGate = CompletableFuture.completedFuture(true);

  public FakeRuntime(InstantSource clock) {
    super(clock);
  }

  public synchronized List<String> running() {
    return instances().stream()
        .filter(Instance::isRunning)
        .map(run -> run.name() + "#" + run.attempt())
        .toList();
  }

  /// Ends the running container of this name.
  public synchronized void exit(String name, int code) {
    end(
        instances().stream()
            .filter(run -> run.isRunning() && run.name().equals(name))
            .findFirst()
            .orElseThrow()
            .id(),
        code);
  }

  @Override
  protected void ended(String podUid) {
    onExit.accept(podUid);
  }

  @Override
  protected List<String> addressesFor(Cri.SandboxConfig config) {
    if (!sandboxComplaint.isEmpty()) {
      throw new RuntimeFailure(GrpcStatus.UNKNOWN, sandboxComplaint, null);
    }
    return List.of("10.244.0." + (made() + 1));
  }

  @Override
  public String runSandbox(Cri.SandboxConfig config, String handler) {
    sandboxGate.join();
    lastSandbox = config;
    return super.runSandbox(config, handler);
  }

  @Override
  public synchronized String createContainer(
      String sandboxId, Cri.ContainerConfig config, Cri.SandboxConfig sandbox) {
    configs.put(config.getMetadata().getName(), config);
    return super.createContainer(sandboxId, config, sandbox);
  }

  @Override
  public synchronized void stopContainer(String id, Duration grace) {
    find(id)
        .filter(Instance::isRunning)
        .ifPresent(run -> stops.add(run.name() + " " + grace.toSeconds()));
    super.stopContainer(id, grace);
  }

  @Override
  public Cri.ExecSyncResponse exec(String id, List<String> command, Duration timeout) {
    if (command.equals(List.of("hang"))) {
      throw new RuntimeFailure(GrpcStatus.DEADLINE_EXCEEDED, "timeout", null);
    }
    return Cri.ExecSyncResponse.newBuilder()
        .setExitCode(command.equals(List.of("true")) ? 0 : 1)
        .build();
  }

  @Override
  public Optional<Cri.Image> findImage(String name) {
    return localImages.contains(name)
        ? Optional.of(Cri.Image.newBuilder().setId(name).build())
        : Optional.empty();
  }

  @Override
  public String pullImage(String name, Optional<Cri.Login> login) {
    pulls.add(name + login.map(each -> " as " + each.getUsername()).orElse(""));
    if (name.endsWith(DIGEST) && remoteImages.contains(name.replace(DIGEST, ""))) {
      return name;
    }
    if (!remoteImages.contains(name)) {
      throw new RuntimeFailure(GrpcStatus.NOT_FOUND, name + ": not found", null);
    }
    localImages.add(name);
    pulledImages.add(name);
    return name;
  }

  @Override
  public void removeImage(String name) {
    localImages.remove(name);
  }

  @Override
  public synchronized void resizeContainer(String id, Cri.Resources resources) {
    resized.put(find(id).orElseThrow().name(), resources);
  }

  @Override
  public synchronized Map<String, Footprint> layers() {
    return instances().stream()
        .collect(
            Collectors.toMap(
                Instance::id, run -> new Footprint(written.getOrDefault(run.name(), 0L), 1)));
  }

  @Override
  public synchronized List<Cri.Image> unusedImages() {
    return localImages.stream()
        .filter(name -> instances().stream().noneMatch(run -> run.imageId().equals(name)))
        .map(
            name ->
                Cri.Image.newBuilder()
                    .setId(name)
                    .addRepoTags(name)
                    .addAllRepoDigests(
                        pulledImages.contains(name) ? List.of(name + DIGEST) : List.of())
                    .build())
        .toList();
  }
}
