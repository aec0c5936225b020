package kemudi.app.doctor.cluster;

import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.apiregistration.APIService;
import kemudi.model.api.apiregistration.ServiceReference;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.StatusConditions;

/// Whether each API group that another server provides is available.
record ApiServiceCheck(Sight sight) implements Check {
  @Override
  public String label() {
    return "API services";
  }

  @Override
  public Verdict examine() {
    return Verdict.of(
        sight.list(APIService.TYPE, "").stream().flatMap(api -> fault(api).stream()).toList(),
        "none has failed");
  }

  private Optional<Finding> fault(APIService api) {
    ServiceReference service = api.spec().service();
    if (service == null || StatusConditions.isTrue(api, "Available")) {
      return Optional.empty();
    }
    Backend backend =
        new Backend(
            sight, new ObjectKey(service.namespace(), service.name()), service.portOr(Ports.HTTPS));
    return backend
        .lack()
        .or(
            () ->
                StatusConditions.find(api, "Available")
                    .map(condition -> "fails its check (" + condition.message() + ")"))
        .filter(_ -> !backend.isStarting())
        .map(
            why ->
                ClusterCode.APISERVICE_UNAVAILABLE.at(
                    Suspect.of(api),
                    "%s is served by %s, which %s. So kubectl and helm complain of incomplete discovery."
                        .formatted(api.name(), backend, why),
                    backend.remedy(Suspect.of(api))));
  }
}
