package kemudi.node.pods.plan;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.value.Quantity;

/// What a pod as a whole asks for.
public final class Demands {
  private static final List<String> COMPUTE = List.of("cpu", "memory");

  private Demands() {}

  public static String qosClass(Pod pod) {
    if (!pod.status().qosClass().isEmpty()) {
      return pod.status().qosClass();
    }
    List<ResourceRequirements> all = lasting(pod).map(member -> member.spec().resources()).toList();
    if (all.stream()
        .allMatch(
            each ->
                COMPUTE.stream()
                    .allMatch(
                        name ->
                            amount(each.requests(), name).signum() == 0
                                && amount(each.limits(), name).signum() == 0))) {
      return "BestEffort";
    }
    boolean guaranteed =
        all.stream()
            .allMatch(
                each ->
                    COMPUTE.stream()
                        .allMatch(
                            name ->
                                amount(each.limits(), name).signum() > 0
                                    && amount(each.limits(), name)
                                        .equals(amount(each.requests(), name))));
    return guaranteed ? "Guaranteed" : "Burstable";
  }

  /// The most of a resource that the pod requests at any one time.
  public static Quantity request(Pod pod, String resource) {
    return peak(pod, resource, ResourceRequirements::requests);
  }

  /// The most that it may use at any one time, or zero if some container has no limit.
  public static Quantity limit(Pod pod, String resource) {
    boolean limited =
        amount(pod.spec().resourcesOrEmpty().limits(), resource).signum() > 0
            || lasting(pod)
                .allMatch(
                    member -> amount(member.spec().resources().limits(), resource).signum() > 0);
    return limited ? peak(pod, resource, ResourceRequirements::limits) : Quantity.ZERO;
  }

  public static Quantity amount(Map<String, Quantity> amounts, String resource) {
    return amounts.getOrDefault(resource, Quantity.ZERO);
  }

  private static Quantity peak(
      Pod pod, String resource, Function<ResourceRequirements, Map<String, Quantity>> side) {
    Quantity running = Quantity.ZERO;
    Quantity peak = Quantity.ZERO;
    for (Member member : lasting(pod).toList()) {
      Quantity together = running.plus(amount(side.apply(member.spec().resources()), resource));
      peak = peak.max(together);
      running = member.serves() ? together : running;
    }
    return side.apply(pod.spec().resourcesOrEmpty())
        .getOrDefault(resource, peak)
        .plus(amount(pod.spec().overhead(), resource));
  }

  private static Stream<Member> lasting(Pod pod) {
    return Member.allOf(pod).stream().filter(member -> member.role() != Member.Role.EPHEMERAL);
  }
}
