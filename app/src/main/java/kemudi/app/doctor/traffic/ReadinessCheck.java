package kemudi.app.doctor.traffic;

import java.util.List;
import kemudi.app.doctor.pods.PodWalk;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.PodFacts;

/// Whether the Service's pods are ready, and if not, what their own walks say.
record ReadinessCheck(Request request) implements Check {
  private static final int MOST_WALKED = 3;

  @Override
  public String label() {
    return "readiness";
  }

  @Override
  public Verdict examine() {
    List<Pod> pods = EndpointsCheck.selected(request);
    if (pods.isEmpty()) {
      return new Verdict.Skipped("it selects no pod");
    }
    List<Pod> waiting = pods.stream().filter(pod -> !PodFacts.isReady(pod)).toList();
    String count = (pods.size() - waiting.size()) + " of " + pods.size() + " ready";
    List<Trail> walks =
        request
            .sight()
            .each(
                waiting.stream().limit(MOST_WALKED).toList(),
                (Pod pod) -> PodWalk.of(request.sight(), pod));
    List<Finding> causes = walks.stream().flatMap(walk -> walk.findings().stream()).toList();
    if (waiting.size() < pods.size() || request.service().spec().publishNotReadyAddresses()) {
      return Verdict.of(causes, count);
    }
    Finding effect =
        TrafficCode.NO_READY_ENDPOINTS.at(
            request.suspect(),
            "Service %s refuses every call, because none of its pods is ready."
                .formatted(request.service().name()),
            request.suspect().kubectl("describe"));
    if (!causes.isEmpty()) {
      return new Verdict.Broken(causes.stream().map(cause -> cause.causing(effect)).toList());
    }
    return walks.stream()
        .flatMap(walk -> walk.doubts().stream())
        .findFirst()
        .<Verdict>map(Verdict.Unknown::new)
        .orElse(new Verdict.Underway(count));
  }
}
