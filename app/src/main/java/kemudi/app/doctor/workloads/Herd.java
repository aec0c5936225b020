package kemudi.app.doctor.workloads;

import java.util.List;
import kemudi.app.doctor.report.Suspect;
import kemudi.model.api.core.Pod;
import kemudi.model.object.Resource;
import kemudi.model.workload.PodFacts;

/// A workload with its pods.
///
/// @param maker what creates the pods, and hears if it may not
/// @param pods those that count: of a Deployment, not the old ones that a rollout is replacing
record Herd(Resource<?> owner, Resource<?> maker, int wanted, List<Pod> pods) {
  Suspect suspect() {
    return Suspect.of(owner);
  }

  long active() {
    return pods.stream().filter(PodFacts::isActive).count();
  }

  long ready() {
    return pods.stream().filter(pod -> PodFacts.isActive(pod) && PodFacts.isReady(pod)).count();
  }
}
