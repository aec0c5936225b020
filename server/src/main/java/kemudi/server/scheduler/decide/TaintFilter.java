package kemudi.server.scheduler.decide;

import java.util.List;
import kemudi.model.api.core.PodSpec;
import kemudi.model.workload.Taints;

/// Keeps pods off nodes whose taints they do not tolerate. A node that is not ready or under
/// pressure counts as tainted at once, before the taint has been written.
final class TaintFilter implements Filter {
  @Override
  public Filter.Check prepare(Tenant pod, Snapshot cluster) {
    PodSpec spec = pod.pod().spec();
    return host ->
        Taints.firstBarring(spec, host.taints())
            .map(
                taint ->
                    List.of(
                        "node(s) had untolerated taint {"
                            + taint.key()
                            + ": "
                            + taint.value()
                            + "}"))
            .orElse(List.of());
  }
}
