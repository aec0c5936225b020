package kemudi.node.runtime;

import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kemudi.model.object.ObjectKey;

/// A runtime in memory, whose containers run until a test or a stop ends them.
public final class FakeRuntime implements ContainerRuntime {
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

  /// New sandboxes wait for this.
  public volatile CompletableFuture<Boolean> sandboxGate = CompletableFuture.completedFuture(true);

  private final InstantSource clock;
  private final Map<String, Sandbox> sandboxes = new LinkedHashMap<>();
  private final Map<String, String> podOfSandbox = new HashMap<>();
  private final Map<String, Instance> instances = new LinkedHashMap<>();
  private int ids;

  public FakeRuntime(InstantSource clock) {
    this.clock = clock;
  }

  public synchronized List<String> running() {
    return instances.values().stream()
        .filter(Instance::isRunning)
        .map(run -> run.name() + "#" + run.attempt())
        .toList();
  }

  /// Ends the running container of this name.
  public synchronized void exit(String name, int code) {
    end(
        instances.values().stream()
            .filter(run -> run.isRunning() && run.name().equals(name))
            .findFirst()
            .orElseThrow(),
        code);
  }

  /// Ends everything, as a reboot does.
  public synchronized void reboot() {
    List.copyOf(sandboxes.keySet()).forEach(this::stopSandbox);
  }

  private void end(Instance run, int code) {
    put(
        run,
        Instance.State.EXITED,
        run.startedAt(),
        Optional.of(
            new Instance.Exit(code, clock.instant(), code == 0 ? "Completed" : "Error", "")));
    onExit.accept(podOfSandbox.get(run.sandboxId()));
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
    return new Observed(
        sandboxes.values().stream()
            .filter(sandbox -> podUid.equals(podOfSandbox.get(sandbox.id())))
            .toList(),
        instances.values().stream()
            .filter(run -> podUid.equals(podOfSandbox.get(run.sandboxId())))
            .toList());
  }

  @Override
  public synchronized Map<String, Set<String>> survey() {
    return sandboxes.values().stream()
        .collect(
            Collectors.groupingBy(
                sandbox -> podOfSandbox.get(sandbox.id()),
                Collectors.mapping(Sandbox::toString, Collectors.toSet())));
  }

  @Override
  public String runSandbox(Cri.SandboxConfig config, String handler) {
    sandboxGate.join();
    return addSandbox(config);
  }

  private synchronized String addSandbox(Cri.SandboxConfig config) {
    if (!sandboxComplaint.isEmpty()) {
      throw new RuntimeFailure(GrpcStatus.UNKNOWN, sandboxComplaint, null);
    }
    String id = "sandbox" + ++ids;
    Cri.SandboxMetadata metadata = config.getMetadata();
    sandboxes.put(
        id,
        new Sandbox(
            id,
            new ObjectKey(metadata.getNamespace(), metadata.getName()),
            metadata.getAttempt(),
            true,
            List.of("10.244.0." + ids)));
    podOfSandbox.put(id, metadata.getUid());
    return id;
  }

  @Override
  public synchronized void stopSandbox(String id) {
    List.copyOf(instances.values()).stream()
        .filter(run -> run.isRunning() && run.sandboxId().equals(id))
        .forEach(run -> end(run, 255));
    sandboxes.computeIfPresent(
        id, (_, sandbox) -> new Sandbox(id, sandbox.pod(), sandbox.attempt(), false, List.of()));
  }

  @Override
  public synchronized void removeSandbox(String id) {
    instances.values().removeIf(run -> run.sandboxId().equals(id));
    sandboxes.remove(id);
  }

  @Override
  public synchronized String createContainer(
      String sandboxId, Cri.ContainerConfig config, Cri.SandboxConfig sandbox) {
    String id = "container" + ++ids;
    String image = config.getImage().getImage();
    String name = config.getMetadata().getName();
    instances.put(
        id,
        new Instance(
            id,
            sandboxId,
            name,
            config.getMetadata().getAttempt(),
            Instance.State.CREATED,
            Optional.empty(),
            Optional.empty(),
            image,
            image,
            config.getAnnotationsMap()));
    configs.put(name, config);
    return id;
  }

  @Override
  public synchronized void startContainer(String id) {
    put(instances.get(id), Instance.State.RUNNING, Optional.of(clock.instant()), Optional.empty());
  }

  @Override
  public synchronized void stopContainer(String id, Duration grace) {
    Instance run = instances.get(id);
    if (run != null && run.isRunning()) {
      stops.add(run.name() + " " + grace.toSeconds());
      end(run, 0);
    }
  }

  @Override
  public synchronized void removeContainer(String id) {
    instances.remove(id);
  }

  @Override
  public void reopenLog(String id) {}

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
    resized.put(instances.get(id).name(), resources);
  }

  @Override
  public synchronized Map<String, Footprint> layers() {
    return instances.values().stream()
        .collect(
            Collectors.toMap(
                Instance::id, run -> new Footprint(written.getOrDefault(run.name(), 0L), 1)));
  }

  @Override
  public synchronized List<Cri.Image> unusedImages() {
    return localImages.stream()
        .filter(name -> instances.values().stream().noneMatch(run -> run.imageId().equals(name)))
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
