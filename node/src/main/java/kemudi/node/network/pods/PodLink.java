package kemudi.node.network.pods;

import java.util.Optional;
import kemudi.model.api.core.Pod;
import kemudi.model.net.IpAddress;
import org.jspecify.annotations.Nullable;

/// A pod that has a network of its own, and its address there.
public record PodLink(Pod pod, IpAddress address) {
  /// What a pod's status says. One that has finished has given its address back.
  public static Optional<PodLink> of(Pod pod) {
    return pod.spec().hostNetwork() || hasFinished(pod)
        ? Optional.empty()
        : IpAddress.tryParseV4(pod.status().podIP()).map(address -> new PodLink(pod, address));
  }

  static boolean hasFinished(Pod pod) {
    return pod.status().phase().equals("Succeeded") || pod.status().phase().equals("Failed");
  }

  /// Whether the rules for two versions of a pod may differ. Its ports cannot change.
  public static boolean differ(@Nullable Pod before, @Nullable Pod after) {
    return before == null
        || after == null
        || !before.labels().equals(after.labels())
        || !of(before).map(PodLink::address).equals(of(after).map(PodLink::address))
        || hasFinished(before) != hasFinished(after);
  }
}
