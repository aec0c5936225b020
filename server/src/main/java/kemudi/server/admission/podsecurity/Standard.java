package kemudi.server.admission.podsecurity;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.PodSpec;

/// A level of the Pod Security Standards as one release of Kubernetes defined it.
///
/// @param version `latest`, or such as `v1.30`
record Standard(Level level, String version) {
  static final String LATEST = "latest";

  /// From the most lenient.
  enum Level {
    PRIVILEGED,
    BASELINE,
    RESTRICTED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /// In the order in which upstream names them.
  List<Breach> breaches(Map<String, String> annotations, PodSpec spec) {
    if (level == Level.PRIVILEGED) {
      return List.of();
    }
    Candidate pod =
        new Candidate(
            annotations,
            spec,
            version.equals(LATEST)
                ? Integer.MAX_VALUE - 1
                : Integer.parseInt(version.substring("v1.".length())));
    Baseline baseline = new Baseline(pod);
    Restricted more = new Restricted(pod);
    boolean strict = level == Level.RESTRICTED;
    Optional<Breach> replaced = Optional.empty();
    Stream<Optional<Breach>> common =
        Stream.of(
            baseline.appArmor(),
            strict && more.limitsCapabilities() ? replaced : baseline.capabilities(),
            baseline.hostNamespaces(),
            strict ? replaced : baseline.hostPaths(),
            baseline.hostPorts(),
            baseline.probeHosts(),
            baseline.privileged(),
            baseline.procMount(),
            baseline.seLinux(),
            strict && more.demandsSeccomp() ? replaced : baseline.seccomp(),
            baseline.sysctls(),
            baseline.hostProcess());
    Stream<Optional<Breach>> added =
        strict
            ? Stream.of(
                more.escalation(),
                more.capabilities(),
                more.volumeTypes(),
                more.nonRoot(),
                more.rootUser(),
                more.seccomp())
            : Stream.empty();
    return Stream.concat(common, added).flatMap(Optional::stream).toList();
  }

  /// `"LEVEL:VERSION": BREACH, …`, unless the pod meets the standard.
  Optional<String> complaint(Map<String, String> annotations, PodSpec spec) {
    List<Breach> breaches = breaches(annotations, spec);
    return breaches.isEmpty()
        ? Optional.empty()
        : Optional.of(this + ": " + breaches.stream().map(Breach::toString).collect(joining(", ")));
  }

  @Override
  public String toString() {
    return "\"" + level + ":" + version + "\"";
  }
}
