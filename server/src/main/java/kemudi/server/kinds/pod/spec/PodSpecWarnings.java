package kemudi.server.kinds.pod.spec;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.NodeAffinity;
import kemudi.model.api.core.NodeSelectorTerm;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.SecurityContext;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.volume.VolumeWarnings;

/// What is allowed in a pod but deprecated, ignored or likely a slip.
public final class PodSpecWarnings {
  private static final Map<String, String> OLD_NODE_LABELS =
      Map.of(
          "beta.kubernetes.io/arch", "deprecated since v1.14; use \"kubernetes.io/arch\" instead",
          "beta.kubernetes.io/os", "deprecated since v1.14; use \"kubernetes.io/os\" instead",
          "beta.kubernetes.io/instance-type",
              "deprecated since v1.17; use \"node.kubernetes.io/instance-type\" instead",
          "failure-domain.beta.kubernetes.io/region",
              "deprecated since v1.17; use \"topology.kubernetes.io/region\" instead",
          "failure-domain.beta.kubernetes.io/zone",
              "deprecated since v1.17; use \"topology.kubernetes.io/zone\" instead",
          "node-role.kubernetes.io/master",
              "use \"node-role.kubernetes.io/control-plane\" instead");
  private static final Map<String, String> DEAD_ANNOTATIONS =
      Map.of(
          "scheduler.alpha.kubernetes.io/critical-pod",
              "non-functional in v1.16+; use the \"priorityClassName\" field instead",
          "security.alpha.kubernetes.io/sysctls",
              "non-functional in v1.11+; use the \"sysctls\" field instead",
          "security.alpha.kubernetes.io/unsafe-sysctls",
              "non-functional in v1.11+; use the \"sysctls\" field instead");
  private static final String DEAD_SECCOMP =
      "non-functional in v1.27+; use the \"seccompProfile\" field instead";

  private final List<String> warnings = new ArrayList<>();
  private final PodSpec spec;
  private final Map<String, String> annotations;
  private final String prefix;

  private PodSpecWarnings(ObjectMeta metadata, PodSpec spec, String prefix) {
    this.spec = spec;
    this.annotations = metadata.annotations();
    this.prefix = prefix;
  }

  /// The prefix is the path to the pod, such as `spec.template.`.
  public static List<String> of(ObjectMeta metadata, PodSpec spec, String prefix) {
    PodSpecWarnings found = new PodSpecWarnings(metadata, spec, prefix);
    found.placement();
    found.annotations();
    found.lists();
    found.containers();
    if (spec.terminationGracePeriodSecondsOr(0) < 0) {
      found.warn(
          "spec.terminationGracePeriodSeconds",
          "must be >= 0; negative values are invalid and will be treated as 1");
    }
    return List.copyOf(found.warnings);
  }

  /// Why a node label should no longer be selected, if so.
  public static Optional<String> deprecation(String nodeLabel) {
    return Optional.ofNullable(OLD_NODE_LABELS.get(nodeLabel));
  }

  private void placement() {
    for (String key : spec.nodeSelector().keySet()) {
      if (OLD_NODE_LABELS.containsKey(key)) {
        warn("spec.nodeSelector[" + key + "]", OLD_NODE_LABELS.get(key));
      }
    }
    NodeAffinity nodes = spec.affinityOrEmpty().nodeAffinityOrEmpty();
    each(
        nodes.requiredDuringSchedulingIgnoredDuringExecutionOrEmpty().nodeSelectorTerms(),
        "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
        this::nodeTerm);
    each(
        nodes.preferredDuringSchedulingIgnoredDuringExecution(),
        "spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution",
        (term, path) -> nodeTerm(term.preference(), path + ".preference"));
    each(
        spec.topologySpreadConstraints(),
        "spec.topologySpreadConstraints",
        (constraint, path) -> {
          nodeLabel(constraint.topologyKey(), path + ".topologyKey");
          if (constraint.labelSelector() == null) {
            warn(path + ".labelSelector", "a null labelSelector results in matching no pod");
          }
        });
  }

  private void nodeTerm(NodeSelectorTerm term, String path) {
    each(
        term.matchExpressions(),
        path + ".matchExpressions",
        (requirement, at) -> {
          nodeLabel(requirement.key(), at + ".key");
          each(
              requirement.values(),
              at + ".values",
              (value, place) ->
                  NameRule.LABEL_VALUE
                      .problems(value)
                      .forEach(problem -> warn(place, value + " is invalid, " + problem)));
        });
  }

  private void nodeLabel(String key, String path) {
    if (OLD_NODE_LABELS.containsKey(key)) {
      warn(path, key + " is " + OLD_NODE_LABELS.get(key));
    }
  }

  private void annotations() {
    for (String key : annotations.keySet()) {
      String path = "metadata.annotations[" + key + "]";
      if (DEAD_ANNOTATIONS.containsKey(key)) {
        warn(path, DEAD_ANNOTATIONS.get(key));
      } else if (key.equals(PodAnnotations.POD_SECCOMP)
          && spec.securityContextOrEmpty().seccompProfile() == null) {
        warn(path, DEAD_SECCOMP);
      }
    }
    for (Container container : Containers.all(spec)) {
      SecurityContext context = container.securityContextOrEmpty();
      String seccomp = PodAnnotations.CONTAINER_SECCOMP + container.name();
      if (annotations.containsKey(seccomp) && context.seccompProfile() == null) {
        warn("metadata.annotations[" + seccomp + "]", DEAD_SECCOMP);
      }
      String appArmor = PodAnnotations.APP_ARMOR + container.name();
      if (annotations.containsKey(appArmor)
          && spec.securityContextOrEmpty().appArmorProfile() == null
          && (prefix.isEmpty() || context.appArmorProfile() == null)) {
        warn(
            "metadata.annotations[" + appArmor + "]",
            "deprecated since v1.30; use the \"appArmorProfile\" field instead");
      }
    }
  }

  private void lists() {
    each(
        spec.volumes(),
        prefix + "spec.volumes",
        (volume, path) -> VolumeWarnings.volume(volume, path, warnings::add));
    Set<String> addresses = new HashSet<>();
    each(
        spec.hostAliases(),
        "spec.hostAliases",
        (alias, path) -> {
          if (!addresses.add(alias.ip())) {
            warn(path + ".ip", "duplicate ip \"" + alias.ip() + "\"");
          }
        });
    Set<String> secrets = new HashSet<>();
    each(
        spec.imagePullSecrets(),
        "spec.imagePullSecrets",
        (secret, path) -> {
          if (secret.name().isEmpty()) {
            warn(path + ".name", "invalid empty name \"\"");
          } else if (!secrets.add(secret.name())) {
            warn(path + ".name", "duplicate name \"" + secret.name() + "\"");
          }
        });
  }

  private void containers() {
    Map<String, String> sockets = new HashMap<>();
    Map<String, String> portNames = new HashMap<>();
    BiConsumer<Container, String> check =
        (container, path) -> {
          for (String resource : List.of("memory", "ephemeral-storage")) {
            VolumeWarnings.wholeBytes(
                container.resources().limits(),
                resource,
                prefix + path + ".resources.limits",
                warnings::add);
            VolumeWarnings.wholeBytes(
                container.resources().requests(),
                resource,
                prefix + path + ".resources.requests",
                warnings::add);
          }
          Set<String> variables = new HashSet<>();
          each(
              container.env(),
              path + ".env",
              (variable, at) -> {
                if (!variables.add(variable.name())
                    && !variable.value().contains("$(" + variable.name() + ")")) {
                  warn(
                      at,
                      "hides previous definition of \""
                          + variable.name()
                          + "\", which may be dropped when using apply");
                }
              });
          each(
              container.ports(),
              path + ".ports",
              (port, at) -> {
                if (!port.hostIP().isEmpty() && port.hostPort() == 0) {
                  warn(at, "hostIP set without hostPort: " + port.json());
                }
                String twin = sockets.putIfAbsent(port.withName("").json().toString(), prefix + at);
                if (twin != null) {
                  warn(at, "duplicate port definition with " + twin);
                }
                String namesake =
                    port.name().isEmpty() ? null : portNames.putIfAbsent(port.name(), prefix + at);
                if (namesake != null) {
                  warn(
                      at,
                      "duplicate port name \"%s\" with %s, services and probes that select ports by name will use %s"
                          .formatted(port.name(), namesake, namesake));
                }
              });
        };
    each(spec.initContainers(), "spec.initContainers", check);
    each(spec.containers(), "spec.containers", check);
  }

  private void warn(String path, String message) {
    warnings.add(prefix + path + ": " + message);
  }

  private static <T> void each(List<T> items, String path, BiConsumer<T, String> visit) {
    for (int i = 0; i < items.size(); i++) {
      visit.accept(items.get(i), path + "[" + i + "]");
    }
  }
}
