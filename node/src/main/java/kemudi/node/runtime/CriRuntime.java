package kemudi.node.runtime;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.vertx.core.Vertx;
import io.vertx.core.net.SocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import kemudi.model.http.GrpcChannel;

/// A runtime that speaks CRI v1 on a unix socket.
public final class CriRuntime implements ContainerRuntime, AutoCloseable {
  static final String RUNTIME = "runtime.v1.RuntimeService";
  private static final String IMAGES = "runtime.v1.ImageService";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /// The runtime itself gives up on a pull that makes no progress.
  private static final Duration LONG_WORK = Duration.ofHours(6);

  private static final Map<String, String> OURS = Map.of(Labels.OWNER, Labels.US);

  private final GrpcChannel channel;

  public CriRuntime(Vertx vertx, Path socket) {
    this.channel =
        new GrpcChannel(
            vertx, SocketAddress.domainSocketAddress(socket.toString()), RuntimeFailure::new);
  }

  public StreamingRuntime streams() {
    return new CriStreams(channel);
  }

  /// The runtime's name and version, such as `containerd://1.6.20`.
  String version() {
    var reply = call("Version", Cri.Nothing.getDefaultInstance(), Cri.VersionResponse.parser());
    return reply.getRuntimeName() + "://" + reply.getRuntimeVersion();
  }

  /// What the runtime says is wrong with one of its conditions, such as `NetworkReady`.
  Optional<String> complaint(String condition) {
    return call("Status", Cri.Nothing.getDefaultInstance(), Cri.StatusResponse.parser())
        .getStatus()
        .getConditionsList()
        .stream()
        .filter(each -> each.getType().equals(condition) && !each.getStatus())
        .map(Cri.StatusResponse.Condition::getMessage)
        .findFirst();
  }

  /// Until the connection ends, tells the id of each container or sandbox that does, and the ids of
  /// the container and the process for each command that was run in one. Only containerd can.
  void followExits(Consumer<String> containers, BiConsumer<String, String> commands) {
    channel.stream(
        "containerd.services.events.v1.Events",
        "Subscribe",
        Cri.SubscribeRequest.newBuilder()
            .addFilters("topic==\"/tasks/delete\"")
            .addFilters("topic==\"/tasks/exit\"")
            .build(),
        Cri.Envelope.parser(),
        envelope -> {
          Cri.Envelope.Task task = envelope.getEvent().getTask();
          if (envelope.getTopic().equals("/tasks/delete")) {
            containers.accept(task.getContainerId());
          } else if (!task.getProcessId().equals(task.getContainerId())) {
            commands.accept(task.getContainerId(), task.getProcessId());
          }
        });
  }

  /// Whose a container or sandbox is, and whether the runtime still reports it as running.
  record Task(String podUid, boolean running) {}

  Optional<Task> task(String id) {
    return containerStatus(id)
        .map(
            status ->
                new Task(
                    status.getLabelsOrDefault(Labels.POD_UID, ""),
                    status.getState() == Cri.ContainerState.CONTAINER_RUNNING))
        .or(
            () ->
                sandboxStatus(id)
                    .map(
                        status ->
                            new Task(
                                status.getMetadata().getUid(),
                                status.getState() == Cri.SandboxState.SANDBOX_READY)));
  }

  @Override
  public Observed observe(String podUid) {
    Map<String, String> labels = Map.of(Labels.OWNER, Labels.US, Labels.POD_UID, podUid);
    List<Sandbox> sandboxes =
        sandboxes(labels).stream()
            .flatMap(item -> sandboxStatus(item.getId()).stream())
            .map(CriStatuses::sandbox)
            .toList();
    if (sandboxes.isEmpty()) {
      return Observed.NOTHING;
    }
    List<Instance> instances = new ArrayList<>();
    for (var item : containers(labels)) {
      containerStatus(item.getId())
          .ifPresent(status -> instances.add(CriStatuses.instance(status, item.getSandboxId())));
    }
    return new Observed(sandboxes, instances);
  }

  @Override
  public Map<String, Set<String>> survey() {
    Map<String, Set<String>> pods = new HashMap<>();
    for (var item : sandboxes(OURS)) {
      pods.computeIfAbsent(item.getMetadata().getUid(), _ -> new HashSet<>())
          .add(item.getId() + item.getState());
    }
    for (var item : containers(OURS)) {
      pods.computeIfAbsent(item.getLabelsOrDefault(Labels.POD_UID, ""), _ -> new HashSet<>())
          .add(item.getId() + item.getState());
    }
    return pods;
  }

  private List<Cri.ListSandboxesResponse.Item> sandboxes(Map<String, String> labels) {
    var request = Cri.ListSandboxesRequest.newBuilder();
    request.getFilterBuilder().putAllLabels(labels);
    return call("ListPodSandbox", request.build(), Cri.ListSandboxesResponse.parser())
        .getItemsList();
  }

  private List<Cri.ListContainersResponse.Item> containers(Map<String, String> labels) {
    var request = Cri.ListContainersRequest.newBuilder();
    request.getFilterBuilder().putAllLabels(labels);
    return call("ListContainers", request.build(), Cri.ListContainersResponse.parser())
        .getItemsList();
  }

  private Optional<Cri.SandboxStatus> sandboxStatus(String id) {
    return unlessGone(
        () -> call("PodSandboxStatus", id(id), Cri.SandboxStatusResponse.parser()).getStatus());
  }

  private Optional<Cri.ContainerStatus> containerStatus(String id) {
    return unlessGone(
        () -> call("ContainerStatus", id(id), Cri.ContainerStatusResponse.parser()).getStatus());
  }

  @Override
  public String runSandbox(Cri.SandboxConfig config, String handler) {
    var request = Cri.RunSandboxRequest.newBuilder().setConfig(config).setRuntimeHandler(handler);
    return call("RunPodSandbox", request.build(), Cri.Id.parser()).getId();
  }

  @Override
  public void stopSandbox(String id) {
    dispose("StopPodSandbox", id(id), PATIENCE);
  }

  @Override
  public void removeSandbox(String id) {
    dispose("RemovePodSandbox", id(id), PATIENCE);
  }

  @Override
  public String createContainer(
      String sandboxId, Cri.ContainerConfig config, Cri.SandboxConfig sandbox) {
    var request =
        Cri.CreateContainerRequest.newBuilder()
            .setSandboxId(sandboxId)
            .setConfig(config)
            .setSandboxConfig(sandbox);
    return call("CreateContainer", request.build(), Cri.Id.parser()).getId();
  }

  @Override
  public void startContainer(String id) {
    call("StartContainer", id(id), Cri.Nothing.parser());
  }

  @Override
  public void stopContainer(String id, Duration grace) {
    var request =
        Cri.StopContainerRequest.newBuilder().setId(id).setTimeoutSeconds(wholeSeconds(grace));
    dispose("StopContainer", request.build(), grace.plus(PATIENCE));
  }

  @Override
  public void removeContainer(String id) {
    dispose("RemoveContainer", id(id), PATIENCE);
  }

  @Override
  public void resizeContainer(String id, Cri.Resources resources) {
    var request = Cri.UpdateResourcesRequest.newBuilder().setId(id).setResources(resources);
    call("UpdateContainerResources", request.build(), Cri.Nothing.parser());
  }

  @Override
  public Map<String, Footprint> layers() {
    Map<String, Footprint> layers = new HashMap<>();
    for (var item :
        call("ListContainerStats", Cri.Nothing.getDefaultInstance(), Cri.LayersResponse.parser())
            .getItemsList()) {
      layers.put(
          item.getAttributes().getId(),
          new Footprint(
              item.getLayer().getBytes().getValue(), item.getLayer().getInodes().getValue()));
    }
    return layers;
  }

  @Override
  public void reopenLog(String id) {
    call("ReopenContainerLog", id(id), Cri.Nothing.parser());
  }

  @Override
  public Cri.ExecSyncResponse exec(String id, List<String> command, Duration timeout) {
    var request =
        Cri.ExecSyncRequest.newBuilder()
            .setId(id)
            .addAllCommand(command)
            .setTimeoutSeconds(wholeSeconds(timeout));
    return channel.call(
        RUNTIME,
        "ExecSync",
        request.build(),
        Cri.ExecSyncResponse.parser(),
        timeout.isZero() ? LONG_WORK : timeout.plus(PATIENCE));
  }

  @Override
  public Optional<Cri.Image> findImage(String name) {
    var request =
        Cri.ImageStatusRequest.newBuilder().setImage(Cri.ImageSpec.newBuilder().setImage(name));
    var reply =
        channel.call(
            IMAGES, "ImageStatus", request.build(), Cri.ImageStatusResponse.parser(), PATIENCE);
    return reply.hasImage() ? Optional.of(reply.getImage()) : Optional.empty();
  }

  @Override
  public void removeImage(String name) {
    var request =
        Cri.RemoveImageRequest.newBuilder().setImage(Cri.ImageSpec.newBuilder().setImage(name));
    channel.call(IMAGES, "RemoveImage", request.build(), Cri.Id.parser(), LONG_WORK);
  }

  @Override
  public List<Cri.Image> unusedImages() {
    List<Cri.Image> all =
        channel
            .call(
                IMAGES,
                "ListImages",
                Cri.Nothing.getDefaultInstance(),
                Cri.ListImagesResponse.parser(),
                PATIENCE)
            .getImagesList();
    // Runtimes differ in whether they give a container's image by id or by digest.
    Set<String> used =
        containers(Map.of()).stream()
            .map(Cri.ListContainersResponse.Item::getImageRef)
            .collect(Collectors.toSet());
    return all.stream()
        .filter(image -> !image.getPinned() && !image.getRepoTagsList().contains(SandboxImage.NAME))
        .filter(
            image ->
                !used.contains(image.getId())
                    && Collections.disjoint(used, image.getRepoDigestsList()))
        .toList();
  }

  @Override
  public String pullImage(String name, Optional<Cri.Login> login) {
    var request =
        Cri.PullImageRequest.newBuilder().setImage(Cri.ImageSpec.newBuilder().setImage(name));
    login.ifPresent(request::setLogin);
    return channel.call(IMAGES, "PullImage", request.build(), Cri.Id.parser(), LONG_WORK).getId();
  }

  private <T> T call(String method, MessageLite request, Parser<T> parser) {
    return channel.call(RUNTIME, method, request, parser, PATIENCE);
  }

  /// Stops or removes something, which has been done if it is gone.
  private void dispose(String method, MessageLite request, Duration patience) {
    var _ =
        unlessGone(() -> channel.call(RUNTIME, method, request, Cri.Nothing.parser(), patience));
  }

  private static <T> Optional<T> unlessGone(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (RuntimeFailure e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static Cri.Id id(String id) {
    return Cri.Id.newBuilder().setId(id).build();
  }

  private static long wholeSeconds(Duration time) {
    return Math.ceilDiv(time.toMillis(), 1000);
  }

  @Override
  public void close() {
    channel.close();
  }
}
