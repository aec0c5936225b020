package kemudi.node.agent;

import java.io.IOException;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import kemudi.model.api.core.ContainerState;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.object.ObjectKey;
import kemudi.node.pods.logs.LogFiles;
import kemudi.node.pods.logs.LogQuery;
import kemudi.node.pods.logs.LogReader;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Report;
import kemudi.node.runtime.Instance;

/// Answers `GET /containerLogs/NAMESPACE/POD/CONTAINER`.
record ContainerLogs(
    Function<ObjectKey, Optional<Report>> reports, LogFiles files, InstantSource clock) {

  void serve(Exchange exchange, ObjectKey key, String container)
      throws IOException, InterruptedException {
    LogQuery query = LogQuery.parse(exchange.parameters(), clock.instant());
    Report report =
        reports
            .apply(key)
            .orElseThrow(
                () ->
                    ApiException.of(
                        404, "NotFound", "pod \"%s\" does not exist".formatted(key.name())));
    Instance run = choose(report, container, query.previous());
    AtomicBoolean gone = new AtomicBoolean();
    exchange.onDisconnect(() -> gone.set(true));
    new LogReader(
            files.file(report.situation().pod(), run), query, exchange.stream(200, "text/plain"))
        .copy(() -> !gone.get() && runs(key, run));
  }

  private boolean runs(ObjectKey key, Instance run) {
    return reports.apply(key).stream()
        .flatMap(report -> report.situation().observed().alive().stream())
        .anyMatch(alive -> alive.id().equals(run.id()));
  }

  /// The run that the pod's status calls the container's state or, for `previous`, its last state.
  private static Instance choose(Report report, String container, boolean previous) {
    Pod pod = report.situation().pod();
    ContainerStatus status =
        Member.named(pod, container)
            .flatMap(member -> member.reported(report.over(pod.status())))
            .orElseThrow(
                () ->
                    ApiException.of(
                        404,
                        "NotFound",
                        "container \"%s\" not found in pod \"%s\""
                            .formatted(container, pod.name())));
    String id =
        previous ? status.lastState().terminatedOrEmpty().containerID() : status.containerID();
    return report.situation().observed().runs(container).stream()
        .filter(run -> id.equals(report.idPrefix() + run.id()))
        .findFirst()
        .orElseThrow(
            () ->
                ApiException.badRequest(
                    previous
                        ? "previous terminated container \"%s\" in pod \"%s\" not found"
                            .formatted(container, pod.name())
                        : "container \"%s\" in pod \"%s\" is %s"
                            .formatted(container, pod.name(), standing(status.state()))));
  }

  private static String standing(ContainerState state) {
    String reason = state.waitingOrEmpty().reason();
    return switch (reason) {
      case "" -> "terminated";
      case "ErrImagePull" -> "waiting to start: image can't be pulled";
      case "ImagePullBackOff" -> "waiting to start: trying and failing to pull image";
      default -> "waiting to start: " + reason;
    };
  }
}
