package kemudi.server.kinds.pod.spec;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.EphemeralContainer;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Volume;
import kemudi.model.json.JsonObject;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.volume.MountChecks;
import kemudi.server.validation.FieldErrors;

/// Checks the three lists of a pod's containers.
final class ContainerChecks {
  private static final List<String> OF_LONG_RUNNING =
      List.of("lifecycle", "livenessProbe", "readinessProbe", "startupProbe");
  private static final List<String> NOT_EPHEMERAL =
      List.of(
          "ports",
          "resources",
          "resizePolicy",
          "restartPolicy",
          "livenessProbe",
          "readinessProbe",
          "startupProbe",
          "lifecycle");

  private final PodSpec spec;
  private final Map<String, Volume> volumes;
  private final Set<String> names = new HashSet<>();

  private ContainerChecks(PodSpec spec, Map<String, Volume> volumes) {
    this.spec = spec;
    this.volumes = volumes;
  }

  /// Reports at the place of the spec.
  static void validate(PodSpec spec, Map<String, Volume> volumes, FieldErrors errors) {
    ContainerChecks checks = new ContainerChecks(spec, volumes);
    if (spec.containers().isEmpty()) {
      errors.at("containers").required("");
    }
    errors.at("containers").each(spec.containers(), checks::longRunning);
    errors.at("initContainers").each(spec.initContainers(), checks::init);
    Set<String> targets = Set.copyOf(checks.names);
    errors
        .at("ephemeralContainers")
        .each(
            spec.ephemeralContainers(),
            (container, at) -> checks.ephemeral(container, targets, at));
  }

  private void longRunning(Container container, FieldErrors errors) {
    common(container, errors);
    ProbeChecks.validate(container, spec.terminationGracePeriodSecondsOr(0), errors);
  }

  private void init(Container container, FieldErrors errors) {
    if (Containers.isSidecar(container)) {
      longRunning(container, errors);
      return;
    }
    common(container, errors);
    OF_LONG_RUNNING.stream()
        .filter(container.json()::has)
        .forEach(
            field ->
                errors
                    .at(field)
                    .forbidden("may not be set for init containers without restartPolicy=Always"));
  }

  private void ephemeral(EphemeralContainer container, Set<String> targets, FieldErrors errors) {
    String why = "cannot be set for an Ephemeral Container";
    common(Containers.common(container), errors);
    String target = container.targetContainerName();
    if (!target.isEmpty() && !targets.contains(target)) {
      errors.at("targetContainerName").notFound(target);
    }
    JsonObject fields =
        container.resources().json().isEmpty()
            ? container.json().without("resources")
            : container.json();
    NOT_EPHEMERAL.stream().filter(fields::has).forEach(field -> errors.at(field).forbidden(why));
    errors
        .at("volumeMounts")
        .each(
            container.volumeMounts(),
            (mount, at) ->
                Stream.of("subPath", "subPathExpr")
                    .filter(mount.json()::has)
                    .forEach(field -> at.at(field).forbidden(why)));
  }

  private void common(Container container, FieldErrors errors) {
    if (errors.at("name").requireSet(container.name())) {
      errors.at("name").requireName(container.name(), NameRule.DNS_LABEL);
    }
    if (!names.add(container.name())) {
      errors.at("name").duplicate(container.name());
    }
    errors.at("image").requireSet(container.image());
    errors
        .at("terminationMessagePolicy")
        .requireOneOf(container.terminationMessagePolicy(), "File", "FallbackToLogsOnError");
    NetworkChecks.ports(container, errors.at("ports"));
    EnvironmentChecks.validate(container, errors);
    MountChecks.validate(container, volumes, errors);
    errors
        .at("imagePullPolicy")
        .requireOneOf(container.imagePullPolicy(), "Always", "IfNotPresent", "Never");
    ResourceChecks.container(container, spec, errors);
    SecurityChecks.container(
        container.securityContextOrEmpty(), spec, errors.at("securityContext"));
  }
}
