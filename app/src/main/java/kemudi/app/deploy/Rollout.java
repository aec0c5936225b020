package kemudi.app.deploy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.DeploymentStatus;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerStateWaiting;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.lifecycle.Problem;
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;

/// Waits for a new version to take over, and says early why it will not.
record Rollout(Client client, App app, int port, Consumer<String> log) {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final Duration QUIET = Duration.ofSeconds(5);
  private static final Set<String> HOPELESS =
      Set.of(
          "CrashLoopBackOff",
          "ImagePullBackOff",
          "CreateContainerConfigError",
          "CreateContainerError",
          "InvalidImageName");

  void await(Deployment wanted, InetSocketAddress nodePort) throws InterruptedException {
    long start = System.nanoTime();
    Set<String> told = new HashSet<>();
    for (var why = obstacle(wanted, nodePort); why.isPresent(); why = obstacle(wanted, nodePort)) {
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      if (waited.compareTo(PATIENCE) > 0) {
        throw failure("after " + PATIENCE.toMinutes() + " minutes " + why.get());
      }
      if (waited.compareTo(QUIET) > 0 && told.add(why.get())) {
        log.accept("Waiting: " + why.get());
      }
      Thread.sleep(PAUSE);
    }
  }

  private Optional<String> obstacle(Deployment wanted, InetSocketAddress nodePort) {
    Deployment now = client.get(Deployment.TYPE, app.key());
    if (now.spec().replicasOr(1) == 0 || now.spec().paused()) {
      throw failure("its Deployment is paused or has no replicas");
    }
    List<Pod> pods =
        client
            .list(
                Pod.TYPE,
                Query.in(app.key().namespace()).withLabels(Selector.of(now.spec().selector())))
            .items()
            .stream()
            .filter(pod -> !pod.isDeleting())
            .toList();
    Container version = wanted.spec().template().spec().containers().getFirst();
    Optional<String> unready =
        pods.stream()
            .filter(
                pod ->
                    !PodFacts.isReady(pod)
                        && pod.spec().containers().stream()
                            .anyMatch(
                                each ->
                                    each.image().equals(version.image())
                                        && each.ports().equals(version.ports())))
            .map(this::whyUnready)
            .findFirst();
    if (unready.isPresent()) {
      return unready;
    }
    DeploymentStatus status = now.status();
    if (status.observedGeneration() < now.metadata().generation()
        || status.updatedReplicas() != status.replicas()
        || status.availableReplicas() < now.spec().replicasOr(1)) {
      return Optional.of(
          StatusConditions.find(now, "ReplicaFailure")
              .map(each -> each.message())
              .orElse("the new pods have not taken over"));
    }
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(nodePort, 500);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of("node port " + nodePort.getPort() + " does not answer: " + e.getMessage());
    }
  }

  private String whyUnready(Pod pod) {
    ContainerStatus status =
        pod.status().containerStatuses().stream().findFirst().orElse(ContainerStatus.EMPTY);
    ContainerStateWaiting waiting = status.state().waitingOrEmpty();
    if (HOPELESS.contains(waiting.reason())) {
      throw failure(
          "pod "
              + pod.name()
              + (status.lastState().terminated() == null
                  ? " cannot start: " + waiting.message()
                  : " keeps ending, with exit code "
                      + status.lastState().terminatedOrEmpty().exitCode()));
    }
    if (status.state().running() != null) {
      return "pod "
          + pod.name()
          + " does not listen on port "
          + port
          + " of its own address (see --port)";
    }
    return StatusConditions.find(pod, "PodScheduled")
        .map(each -> each.message())
        .filter(message -> !message.isEmpty())
        .orElse("pod " + pod.name() + " is starting");
  }

  private Problem failure(String why) {
    return new Problem(
        "rollout-failed",
        app.key().name() + " did not come up: " + why,
        "Any earlier version keeps serving. See `kubectl -n %s logs -l app=%s --prefix`."
            .formatted(app.key().namespace(), app.key().name()));
  }
}
