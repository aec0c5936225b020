package kemudi.server.discovery;

import java.util.List;

/// The order of groups in discovery, which matters because a client gives an ambiguous name, such
/// as `events`, to the first group that has it.
final class GroupOrder {
  private static final List<String> BUILT_IN =
      List.of(
          "",
          "apiregistration.k8s.io",
          "apps",
          "events.k8s.io",
          "authentication.k8s.io",
          "authorization.k8s.io",
          "autoscaling",
          "batch",
          "certificates.k8s.io",
          "networking.k8s.io",
          "policy",
          "rbac.authorization.k8s.io",
          "storage.k8s.io",
          "admissionregistration.k8s.io",
          "apiextensions.k8s.io",
          "scheduling.k8s.io",
          "coordination.k8s.io",
          "node.k8s.io",
          "discovery.k8s.io",
          "resource.k8s.io",
          "flowcontrol.apiserver.k8s.io");

  private GroupOrder() {}

  /// Kubernetes' own groups rank as upstream lists them, and all others equally after them.
  static int rank(String group) {
    int index = BUILT_IN.indexOf(group);
    return index < 0 ? BUILT_IN.size() : index;
  }
}
