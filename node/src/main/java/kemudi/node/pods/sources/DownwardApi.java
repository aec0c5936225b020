package kemudi.node.pods.sources;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.api.core.ObjectFieldSelector;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ResourceFieldSelector;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.json.Json;
import kemudi.model.json.JsonWriter;
import kemudi.model.value.Quantity;
import kemudi.node.pods.plan.Demands;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Refusal;

/// What a pod may learn of itself.
///
/// @param allocatable stands in for a limit that is not set
public record DownwardApi(
    Pod pod, List<String> podAddresses, String nodeAddress, Map<String, Quantity> allocatable) {
  private static final Pattern SUBSCRIPT =
      Pattern.compile("metadata\\.(labels|annotations)\\['(.+)']");

  public String field(ObjectFieldSelector selector) {
    String path = selector.fieldPath();
    Matcher subscript = SUBSCRIPT.matcher(path);
    if (subscript.matches()) {
      return (subscript.group(1).equals("labels") ? pod.labels() : pod.annotations())
          .getOrDefault(subscript.group(2), "");
    }
    return switch (path) {
      case "metadata.name" -> pod.name();
      case "metadata.namespace" -> pod.namespace();
      case "metadata.uid" -> pod.uid();
      case "metadata.labels" -> lines(pod.labels());
      case "metadata.annotations" -> lines(pod.annotations());
      case "spec.nodeName" -> pod.spec().nodeName();
      case "spec.serviceAccountName" -> pod.spec().serviceAccountName();
      case "status.hostIP", "status.hostIPs" -> nodeAddress;
      case "status.podIP" -> podAddresses.stream().findFirst().orElse("");
      case "status.podIPs" -> String.join(",", podAddresses);
      default -> throw Refusal.ofConfig("unsupported fieldPath: " + path);
    };
  }

  /// An amount in units of the divisor, rounded up. `asker` is meant if no container is named.
  public String resource(ResourceFieldSelector selector, String asker) {
    String name = selector.containerName().isEmpty() ? asker : selector.containerName();
    ResourceRequirements resources =
        Member.named(pod, name)
            .orElseThrow(() -> Refusal.ofConfig("container " + name + " not found"))
            .spec()
            .resources();
    String resource = selector.resource().substring(selector.resource().indexOf('.') + 1);
    boolean limit = selector.resource().startsWith("limits.");
    Quantity amount = Demands.amount(limit ? resources.limits() : resources.requests(), resource);
    if (limit && amount.signum() == 0) {
      amount =
          pod.spec()
              .resourcesOrEmpty()
              .limits()
              .getOrDefault(resource, Demands.amount(allocatable, resource));
    }
    BigDecimal divisor =
        selector.divisor().signum() == 0 ? BigDecimal.ONE : selector.divisor().amount();
    return amount.amount().divide(divisor, 0, RoundingMode.CEILING).toPlainString();
  }

  private static String lines(Map<String, String> entries) {
    return new TreeMap<>(entries)
        .entrySet().stream()
            .map(entry -> entry.getKey() + "=" + JsonWriter.text(Json.of(entry.getValue())))
            .collect(joining("\n"));
  }
}
