package kemudi.node.pods.pressure;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Volume;
import kemudi.model.value.Quantity;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.PodRequests;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.plan.Demands;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Reclaim;

/// Decides which pod has to go, and says why in upstream's words.
public final class Evictions {
  private static final int SYSTEM_CRITICAL = 2_000_000_000;
  private static final String STORAGE = Signal.DISK.resource;

  private Evictions() {}

  /// Whether a pod is never evicted, and is admitted under any pressure.
  public static boolean isCritical(NodeContext context, Pod pod) {
    return PodFacts.priority(pod) >= SYSTEM_CRITICAL
        || context.podOverlay().pinned(pod.key()).isPresent();
  }

  /// First those that use more than they requested, then the lowest priority, then the greediest.
  static Optional<Use> victim(Signal signal, List<Use> uses) {
    ToLongFunction<Use> excess =
        use -> use.total() - Demands.request(use.pod(), signal.resource).longValue();
    return uses.stream()
        .min(
            Comparator.<Use, Boolean>comparing(
                    use -> signal.isInBytes() && excess.applyAsLong(use) <= 0)
                .thenComparingInt(use -> PodFacts.priority(use.pod()))
                .thenComparing(Comparator.comparingLong(excess).reversed()));
  }

  static Reclaim.Eviction because(Shortage shortage, Use use) {
    Signal signal = shortage.signal();
    return new Reclaim.Eviction(
        "The node was low on resource: %s. Threshold quantity: %s, available: %s. The pod was using %s, request is %s. "
            .formatted(
                signal.resource,
                signal.quantity(shortage.threshold()),
                signal.quantity(shortage.level().available()),
                signal.quantity(use.total()),
                Demands.request(use.pod(), signal.resource)),
        true);
  }

  static boolean hasDiskLimits(Pod pod) {
    return diskLimit(pod).signum() > 0
        || pod.spec().volumes().stream()
            .map(Volume::emptyDirOrEmpty)
            .anyMatch(each -> each.medium().isEmpty() && each.sizeLimit() != null);
  }

  /// The sum of the limits that its containers have, even if some have none.
  private static Quantity diskLimit(Pod pod) {
    return Demands.amount(PodRequests.limitsOf(pod), STORAGE);
  }

  /// The first of its own limits on disk that a pod has passed.
  static Optional<Reclaim.Eviction> overLimit(Use use) {
    List<String> complaints = new ArrayList<>();
    for (Volume volume : use.pod().spec().volumes()) {
      Quantity limit = volume.emptyDirOrEmpty().sizeLimitOr(Quantity.ZERO);
      if (exceeds(use.volumes().getOrDefault(volume.name(), 0L), limit)) {
        complaints.add(
            "Usage of EmptyDir volume \"%s\" exceeds the limit \"%s\". "
                .formatted(volume.name(), limit));
      }
    }
    if (exceeds(use.total(), diskLimit(use.pod()))) {
      complaints.add(
          "Pod ephemeral local storage usage exceeds the total limit of containers %s. "
              .formatted(diskLimit(use.pod())));
    }
    for (Member member : Member.allOf(use.pod())) {
      Quantity limit = Demands.amount(member.spec().resources().limits(), STORAGE);
      if (exceeds(use.containers().getOrDefault(member.name(), 0L), limit)) {
        complaints.add(
            "Container %s exceeded its local ephemeral storage limit \"%s\". "
                .formatted(member.name(), limit));
      }
    }
    return complaints.stream().findFirst().map(message -> new Reclaim.Eviction(message, false));
  }

  private static boolean exceeds(long used, Quantity limit) {
    return limit.signum() > 0 && used > limit.longValue();
  }
}
