package kemudi.server.kinds.pod.spec;

import java.util.List;
import java.util.Set;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import kemudi.model.workload.defaults.ResourceTotals;
import kemudi.server.validation.FieldErrors;

/// The names of the resources that pods ask for and nodes offer, and the amounts that each allows.
public final class ResourceNames {
  private static final Set<String> OF_CONTAINERS = Set.of("cpu", "memory", "ephemeral-storage");
  private static final Set<String> OF_QUOTAS =
      Set.of(
          "storage",
          "requests.cpu",
          "requests.memory",
          "requests.storage",
          "requests.ephemeral-storage",
          "limits.cpu",
          "limits.memory",
          "limits.ephemeral-storage");
  private static final Set<String> COUNTED =
      Set.of(
          "pods",
          "resourcequotas",
          "services",
          "replicationcontrollers",
          "secrets",
          "configmaps",
          "persistentvolumeclaims",
          "services.nodeports",
          "services.loadbalancers");
  private static final String HUGE_PAGES = "hugepages-";

  private ResourceNames() {}

  public static boolean isHugePages(String name) {
    return ResourceTotals.isHugePages(name);
  }

  /// Whether a pod may ask for this resource as a whole, in `spec.resources`.
  public static boolean isPodLevel(String name) {
    return ResourceTotals.isPodLevel(name);
  }

  /// Whether a request may be lower than its limit.
  public static boolean mayOvercommit(String name) {
    return isNative(name) && !isHugePages(name);
  }

  /// Whether it is one of Kubernetes' own names that a quota can bound.
  public static boolean isForQuotas(String name) {
    return isStandard(name) && !name.equals("storage");
  }

  private static boolean isStandard(String name) {
    return OF_CONTAINERS.contains(name)
        || OF_QUOTAS.contains(name)
        || COUNTED.contains(name)
        || isHugePages(name)
        || name.startsWith("requests." + HUGE_PAGES);
  }

  /// Returns whether the name is one of Kubernetes' own or has a domain.
  public static boolean check(String name, FieldErrors errors) {
    return errors.requireName(name, NameRule.QUALIFIED_NAME)
        && errors.require(
            isStandard(name) || name.contains("/"),
            name,
            "must be a standard resource type or fully qualified");
  }

  public static void checkForContainer(String name, FieldErrors errors) {
    check(name, errors);
    if (name.contains("/")) {
      errors.require(
          isNative(name) || isExtended(name),
          name,
          "doesn't follow extended resource name standard");
    } else {
      errors.require(
          OF_CONTAINERS.contains(name) || isHugePages(name),
          name,
          "must be a standard resource for containers");
    }
  }

  static void checkForPod(String name, FieldErrors errors) {
    if (check(name, errors) && !isPodLevel(name)) {
      errors.notSupported(name, List.of("cpu", HUGE_PAGES, "memory"));
    }
  }

  public static void checkAmount(String name, Quantity amount, FieldErrors errors) {
    errors.require(amount.signum() >= 0, amount, "must be greater than or equal to 0");
    errors.require(
        amount.isWhole() || !(COUNTED.contains(name) || isExtended(name)),
        amount,
        "must be an integer");
  }

  /// Whether an amount of huge pages is a whole number of pages of the size in their name.
  static boolean isWholePages(String name, Quantity amount) {
    try {
      Quantity page = Quantity.parse(name.substring(HUGE_PAGES.length()));
      return page.signum() > 0 && page.isWhole() && amount.longValue() % page.longValue() == 0;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  private static boolean isNative(String name) {
    return !name.contains("/") || name.contains("kubernetes.io/");
  }

  private static boolean isExtended(String name) {
    return !isNative(name)
        && !name.startsWith("requests.")
        && NameRule.QUALIFIED_NAME.accepts("requests." + name);
  }
}
