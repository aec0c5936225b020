package kemudi.node.pods.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.pods.plan.Waiting;

/// The fields of a pod that this node does not honour. Where running without one would be unsafe or
/// wrong the pod is held back, and otherwise it runs with a warning.
public final class Unsupported {
  /// Those that affect only the pod that sets them.
  private static final Set<String> SAFE_SYSCTLS =
      Set.of(
          "kernel.shm_rmid_forced",
          "net.ipv4.ip_local_port_range",
          "net.ipv4.ip_local_reserved_ports",
          "net.ipv4.ip_unprivileged_port_start",
          "net.ipv4.ping_group_range",
          "net.ipv4.tcp_fin_timeout",
          "net.ipv4.tcp_keepalive_intvl",
          "net.ipv4.tcp_keepalive_probes",
          "net.ipv4.tcp_keepalive_time",
          "net.ipv4.tcp_rmem",
          "net.ipv4.tcp_syncookies",
          "net.ipv4.tcp_wmem");

  private Unsupported() {}

  /// What makes the pod fail at once, as it does upstream.
  public static Optional<Waiting> rejection(Pod pod) {
    if (pod.spec().os() != null && !pod.spec().osOrEmpty().name().equals("linux")) {
      return Optional.of(
          new Waiting(
              "PodOSNotSupported", "Failed to admit pod as the OS field doesn't match node OS"));
    }
    return pod.spec().securityContextOrEmpty().sysctls().stream()
        .map(sysctl -> dotted(sysctl.name()))
        .filter(
            name ->
                !SAFE_SYSCTLS.contains(name)
                    || (name.startsWith("net.") ? pod.spec().hostNetwork() : pod.spec().hostIPC()))
        .map(
            name ->
                new Waiting(
                    "SysctlForbidden",
                    "forbidden sysctl: \""
                        + name
                        + "\" "
                        + (SAFE_SYSCTLS.contains(name)
                            ? "not allowed with a host namespace"
                            : "not allowlisted")))
        .findFirst();
  }

  /// A sysctl may be written with slashes, and then its dots are part of a name.
  static String dotted(String sysctl) {
    return sysctl.matches("[^.]*/.*")
        ? sysctl.replace('.', '\0').replace('/', '.').replace('\0', '/')
        : sysctl;
  }

  /// Throws if a container must not start without something that we lack.
  public static void refuse(Pod pod, Container container) {
    Map<String, Boolean> asked = new LinkedHashMap<>();
    asked.put("hostUsers: false", !pod.spec().hostUsersOr(true));
    asked.put("resourceClaims", !pod.spec().resourceClaims().isEmpty());
    asked.put(
        "supplementalGroupsPolicy: Strict",
        pod.spec().securityContextOrEmpty().supplementalGroupsPolicyOr("").equals("Strict"));
    asked.put("resources.claims", !container.resources().claims().isEmpty());
    asked.put("volumeDevices", !container.volumeDevices().isEmpty());
    asked.put("restartPolicyRules", !container.restartPolicyRules().isEmpty());
    asked.put(
        "recursiveReadOnly: Enabled",
        container.volumeMounts().stream()
            .anyMatch(mount -> mount.recursiveReadOnlyOr("").equals("Enabled")));
    asked.put(
        "huge pages",
        container.resources().limits().keySet().stream()
            .anyMatch(name -> name.startsWith("hugepages-")));
    asked.values().removeIf(used -> !used);
    if (!asked.isEmpty()) {
      throw Refusal.ofConfig(
          "kemudi does not support "
              + String.join(" or ", asked.keySet())
              + "; take it out of the pod's spec");
    }
  }

  /// What is asked for and will have no effect.
  public static List<String> warnings(Pod pod) {
    List<String> warnings = new ArrayList<>();
    if (pod.spec().dnsConfigOrEmpty().nameservers().size() >= PodNames.MOST_SERVERS
        && !pod.spec().dnsPolicy().equals("None")) {
      warnings.add(
          "A resolver takes three nameservers, so with the dnsPolicy's own the last are left out");
    }
    if (pod.spec().securityContextOrEmpty().windowsOptions() != null) {
      warnings.add("The windowsOptions of the pod have no effect on Linux");
    }
    for (Member member : Member.allOf(pod)) {
      Container spec = member.spec();
      if (spec.securityContextOrEmpty().windowsOptions() != null) {
        warnings.add("The windowsOptions of container " + spec.name() + " have no effect on Linux");
      }
      if (spec.lifecycleOrEmpty().stopSignal() != null) {
        warnings.add(
            "The stopSignal of container " + spec.name() + " is ignored in favour of its image's");
      }
      if (spec.restartPolicy() != null && member.role() != Member.Role.SIDECAR) {
        warnings.add(
            "The restartPolicy of container " + spec.name() + " is ignored in favour of the pod's");
      }
    }
    return warnings;
  }
}
