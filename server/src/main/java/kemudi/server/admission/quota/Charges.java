package kemudi.server.admission.quota;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.json.JsonObject;
import kemudi.model.value.Quantity;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.PodRequests;
import kemudi.server.admission.classes.ClaimClasses;

/// What an object costs, under the names that quotas use.
final class Charges {
  static final String PODS = "pods";
  static final String SERVICES = "services";
  static final String CLAIMS = "persistentvolumeclaims";

  private static final String COUNT = "count/";
  private static final String OF_CLASS = ".storageclass.storage.k8s.io/";
  private static final Quantity ONE = Quantity.of(1);
  private static final Set<String> COMPUTE = Set.of("cpu", "memory", "ephemeral-storage");

  /// The kinds that a quota may also count by their bare names.
  private static final Set<String> PLAIN_COUNTS =
      Set.of(
          PODS,
          SERVICES,
          CLAIMS,
          "configmaps",
          "secrets",
          "replicationcontrollers",
          "resourcequotas");

  private Charges() {}

  /// The resource, such as `deployments.apps`, whose objects are charged under a name; "" if none
  /// are.
  static String resourceOf(String name) {
    if (name.startsWith(COUNT)) {
      return name.substring(COUNT.length());
    }
    if (PLAIN_COUNTS.contains(name)) {
      return name;
    }
    if (name.equals("services.nodeports") || name.equals("services.loadbalancers")) {
      return SERVICES;
    }
    if (name.equals("requests.storage")
        || name.endsWith(OF_CLASS + CLAIMS)
        || name.endsWith(OF_CLASS + "requests.storage")) {
      return CLAIMS;
    }
    boolean ofPods =
        name.startsWith("requests.")
            || name.startsWith("hugepages-")
            || COMPUTE.contains(
                name.startsWith("limits.") ? name.substring("limits.".length()) : name);
    return ofPods ? PODS : "";
  }

  /// Whether the objects of a resource cost more than their number, and so can change their cost.
  static boolean isMeasured(String resource) {
    return resource.equals(PODS) || resource.equals(SERVICES) || resource.equals(CLAIMS);
  }

  static Map<String, Quantity> of(String resource, JsonObject object, Instant now) {
    Map<String, Quantity> charges = new HashMap<>();
    charges.put(COUNT + resource, ONE);
    if (resource.equals(PODS) && !holdsResources(Pod.TYPE.view(object), now)) {
      return charges;
    }
    if (PLAIN_COUNTS.contains(resource)) {
      charges.put(resource, ONE);
    }
    switch (resource) {
      case PODS -> add(Pod.TYPE.view(object), charges);
      case SERVICES -> add(Service.TYPE.view(object).spec(), charges);
      case CLAIMS -> add(PersistentVolumeClaim.TYPE.view(object), charges);
      default -> {}
    }
    return charges;
  }

  /// When a pod that is being deleted stops counting even if its node never answers, so that its
  /// replacement can be made.
  static Optional<Instant> writtenOff(Pod pod) {
    return Optional.ofNullable(pod.metadata().deletionTimestamp())
        .map(deadline -> deadline.plusSeconds(pod.metadata().deletionGracePeriodSecondsOr(0)));
  }

  private static boolean holdsResources(Pod pod, Instant now) {
    return !PodFacts.isFinished(pod) && writtenOff(pod).map(now::isBefore).orElse(true);
  }

  private static void add(Pod pod, Map<String, Quantity> charges) {
    PodRequests.of(pod)
        .forEach(
            (name, amount) -> {
              charges.put("requests." + name, amount);
              if (COMPUTE.contains(name) || name.startsWith("hugepages-")) {
                charges.put(name, amount);
              }
            });
    PodRequests.limitsOf(pod).forEach((name, amount) -> charges.put("limits." + name, amount));
  }

  private static void add(ServiceSpec spec, Map<String, Quantity> charges) {
    boolean balancer = spec.type().equals("LoadBalancer");
    if (balancer) {
      charges.put("services.loadbalancers", ONE);
    }
    if (balancer || spec.type().equals("NodePort")) {
      boolean everyPort = !balancer || spec.allocateLoadBalancerNodePortsOr(true);
      charges.put(
          "services.nodeports",
          Quantity.of(
              spec.ports().stream().filter(port -> everyPort || port.nodePort() != 0).count()));
    }
  }

  private static void add(PersistentVolumeClaim claim, Map<String, Quantity> charges) {
    Quantity asked = claim.spec().resources().requests().getOrDefault("storage", Quantity.ZERO);
    Quantity held =
        asked.max(claim.status().allocatedResources().getOrDefault("storage", Quantity.ZERO));
    Quantity size = held.isWhole() ? held : Quantity.ofBytes(held.longValue());
    charges.put("requests.storage", size);
    String storageClass = ClaimClasses.storage(claim);
    if (!storageClass.isEmpty()) {
      charges.put(storageClass + OF_CLASS + CLAIMS, ONE);
      charges.put(storageClass + OF_CLASS + "requests.storage", size);
    }
  }
}
