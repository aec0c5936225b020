package kemudi.server.kinds.pod.spec;

import java.util.Map;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Volume;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.volume.VolumeChecks;
import kemudi.server.validation.FieldErrors;

/// Checks a pod spec as a whole.
public final class PodSpecChecks {
  private PodSpecChecks() {}

  /// The pod's name is "" in a template.
  public static void validate(PodSpec spec, String podName, FieldErrors errors) {
    Map<String, Volume> volumes =
        VolumeChecks.validate(spec.volumes(), podName, errors.at("volumes"));
    ContainerChecks.validate(spec, volumes, errors);
    ResourceChecks.pod(spec, errors);
    errors.at("restartPolicy").requireOneOf(spec.restartPolicy(), "Always", "OnFailure", "Never");
    NetworkChecks.validate(spec, errors);
    SecurityChecks.pod(spec, errors);
    SchedulingChecks.validate(spec, errors);
    OperatingSystemChecks.validate(spec, errors);
    errors
        .at("readinessGates")
        .each(
            spec.readinessGates(),
            (gate, at) ->
                at.at("conditionType").requireName(gate.conditionType(), NameRule.QUALIFIED_NAME));
    errors
        .at("activeDeadlineSeconds")
        .requireInRange(spec.activeDeadlineSeconds(), 1, Integer.MAX_VALUE);
    names(
        spec,
        NameRule.DNS_SUBDOMAIN,
        errors,
        "serviceAccountName",
        "nodeName",
        "priorityClassName",
        "runtimeClassName");
    names(spec, NameRule.DNS_LABEL, errors, "hostname", "subdomain");
  }

  private static void names(PodSpec spec, NameRule rule, FieldErrors errors, String... fields) {
    for (String field : fields) {
      if (spec.json().has(field)) {
        errors.at(field).requireName(spec.json().string(field), rule);
      }
    }
  }
}
