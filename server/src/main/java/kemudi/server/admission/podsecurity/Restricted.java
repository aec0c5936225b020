package kemudi.server.admission.podsecurity;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kemudi.model.api.core.SecurityContext;
import kemudi.model.api.core.Volume;

/// The controls that the `restricted` standard adds, which leave a pod no more than it needs.
record Restricted(Candidate pod) {
  private static final Set<String> VOLUME_FIELDS =
      Set.of(
          "name",
          "configMap",
          "csi",
          "downwardAPI",
          "emptyDir",
          "ephemeral",
          "image",
          "persistentVolumeClaim",
          "projected",
          "secret");

  Optional<Breach> escalation() {
    if (pod.release() < 8 || isForWindows()) {
      return Optional.empty();
    }
    return Breach.by(
        pod.blameContexts(context -> context.allowPrivilegeEscalationOr(true)),
        "allowPrivilegeEscalation != false",
        "must set securityContext.allowPrivilegeEscalation=false");
  }

  /// Whether [#capabilities] takes the place of the baseline's control.
  boolean limitsCapabilities() {
    return pod.release() >= 22;
  }

  Optional<Breach> capabilities() {
    if (!limitsCapabilities() || isForWindows()) {
      return Optional.empty();
    }
    Culprits keepers =
        pod.blameContexts(context -> !context.capabilitiesOrEmpty().drop().contains("ALL"));
    String detail =
        Stream.concat(
                Breach.by(keepers, "", "must set securityContext.capabilities.drop=[\"ALL\"]")
                    .map(Breach::detail)
                    .stream(),
                new Baseline(pod).added(Set.of("NET_BIND_SERVICE")).stream())
            .collect(joining("; "));
    return detail.isEmpty()
        ? Optional.empty()
        : Optional.of(new Breach("unrestricted capabilities", detail));
  }

  Optional<Breach> volumeTypes() {
    List<String> names = new ArrayList<>();
    SortedSet<String> types = new TreeSet<>();
    for (Volume volume : pod.spec().volumes()) {
      List<String> others =
          volume.json().keys().stream().filter(key -> !VOLUME_FIELDS.contains(key)).toList();
      if (!others.isEmpty()) {
        names.add(volume.name());
        types.addAll(others);
      }
    }
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Breach(
                "restricted volume types",
                Breach.counted("volume", names)
                    + " "
                    + Breach.uses(names.size())
                    + " "
                    + Breach.counted("restricted volume type", types)));
  }

  Optional<Breach> nonRoot() {
    String reason = "runAsNonRoot != true";
    return Breach.by(
            pod.blameBoth(context -> context.runAsNonRootOr(true) ? Stream.empty() : Stream.of("")),
            reason,
            "must not set securityContext.runAsNonRoot=false")
        .or(() -> unset(context -> context.runAsNonRoot() == null, reason, "runAsNonRoot=true"));
  }

  Optional<Breach> rootUser() {
    if (pod.release() < 23) {
      return Optional.empty();
    }
    return Breach.by(
        pod.blameBoth(context -> context.runAsUserOr(-1) == 0 ? Stream.of("") : Stream.empty()),
        "runAsUser=0",
        "must not set runAsUser=0");
  }

  /// Whether [#seccomp] takes the place of the baseline's control.
  boolean demandsSeccomp() {
    return pod.release() >= 19;
  }

  Optional<Breach> seccomp() {
    if (!demandsSeccomp() || isForWindows()) {
      return Optional.empty();
    }
    return new Baseline(pod)
        .seccomp()
        .or(
            () ->
                unset(
                    context -> context.seccompProfile() == null,
                    "seccompProfile",
                    "seccompProfile.type to \"RuntimeDefault\" or \"Localhost\""));
  }

  /// For what either the pod or every one of its containers must set.
  private Optional<Breach> unset(Predicate<SecurityContext> lacks, String reason, String setting) {
    return Breach.by(pod.blameContexts(lacks), reason, "must set securityContext." + setting)
        .filter(_ -> lacks.test(pod.shared()))
        .map(breach -> new Breach(reason, "pod or " + breach.detail()));
  }

  /// Such a pod cannot set Linux's controls, and no node here runs it.
  private boolean isForWindows() {
    return pod.release() >= 25 && pod.spec().osOrEmpty().name().equals("windows");
  }
}
