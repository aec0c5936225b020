package kemudi.server.kinds.pod.volume;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.api.core.DownwardAPIVolumeFile;
import kemudi.model.api.core.ObjectFieldSelector;
import kemudi.model.api.core.ResourceFieldSelector;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;

/// Checks references to a pod's own fields and resources, in a volume or an environment variable.
public final class DownwardChecks {
  private static final List<String> IN_VOLUMES =
      List.of(
          "metadata.annotations",
          "metadata.labels",
          "metadata.name",
          "metadata.namespace",
          "metadata.uid");
  private static final List<String> IN_VARIABLES =
      List.of(
          "metadata.name",
          "metadata.namespace",
          "metadata.uid",
          "spec.nodeName",
          "spec.serviceAccountName",
          "status.hostIP",
          "status.hostIPs",
          "status.podIP",
          "status.podIPs");
  private static final List<String> NOWHERE =
      List.of("spec.restartPolicy", "spec.schedulerName", "status.phase");
  private static final List<String> RESOURCES =
      List.of(
          "limits.cpu",
          "limits.ephemeral-storage",
          "limits.memory",
          "requests.cpu",
          "requests.ephemeral-storage",
          "requests.memory");
  private static final List<String> BYTE_UNITS =
      List.of("1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei");
  private static final Pattern SUBSCRIPTED = Pattern.compile("(.+?)\\['(.*)']");

  private DownwardChecks() {}

  public static void variableField(ObjectFieldSelector field, FieldErrors errors) {
    field(field, IN_VARIABLES, errors);
  }

  static void file(DownwardAPIVolumeFile file, FieldErrors errors) {
    PathChecks.projected(file.path(), errors.at("path"));
    if (file.fieldRef() != null) {
      field(file.fieldRefOrEmpty(), IN_VOLUMES, errors.at("fieldRef"));
      errors.require(
          file.resourceFieldRef() == null,
          "resource",
          "fieldRef and resourceFieldRef can not be specified simultaneously");
    } else if (file.resourceFieldRef() == null) {
      errors.required("one of fieldRef and resourceFieldRef is required");
    } else if (errors
        .at("resourceFieldRef", "containerName")
        .requireSet(file.resourceFieldRefOrEmpty().containerName())) {
      resource(file.resourceFieldRefOrEmpty(), errors.at("resourceFieldRef"));
    }
    PathChecks.mode(file.mode(), errors.at("mode"));
  }

  private static void field(ObjectFieldSelector field, List<String> supported, FieldErrors errors) {
    String path = field.fieldPath().equals("spec.host") ? "spec.nodeName" : field.fieldPath();
    FieldErrors at = errors.at("fieldPath");
    String failure = "error converting fieldPath: ";
    if (!at.requireSet(path)
        || !at.require(
            field.apiVersion().equals("v1"),
            path,
            failure + "unsupported pod version: " + field.apiVersion())) {
      return;
    }
    Matcher parts = SUBSCRIPTED.matcher(path);
    if (parts.matches()) {
      switch (parts.group(1)) {
        case "metadata.labels" -> errors.requireName(parts.group(2), NameRule.QUALIFIED_NAME);
        case "metadata.annotations" ->
            errors.requireName(parts.group(2).toLowerCase(Locale.ROOT), NameRule.QUALIFIED_NAME);
        default -> at.invalid(path, failure + "field label does not support subscript: " + path);
      }
    } else if (!IN_VOLUMES.contains(path)
        && !IN_VARIABLES.contains(path)
        && !NOWHERE.contains(path)) {
      at.invalid(path, failure + "field label not supported: " + path);
    } else if (!supported.contains(path)) {
      at.notSupported(path, supported);
    }
  }

  public static void resource(ResourceFieldSelector selector, FieldErrors errors) {
    String resource = selector.resource();
    boolean hugePages =
        resource.startsWith("limits.hugepages-") || resource.startsWith("requests.hugepages-");
    if (!errors.at("resource").requireSet(resource)) {
      return;
    }
    if (!hugePages && !RESOURCES.contains(resource)) {
      errors.at("resource").notSupported(resource, RESOURCES);
    } else if (selector.divisor().signum() != 0) {
      String name = hugePages ? "hugepages" : resource.substring(resource.indexOf('.') + 1);
      boolean cpu = name.equals("cpu");
      errors
          .at("divisor")
          .require(
              (cpu ? List.of("1m", "1") : BYTE_UNITS).contains(selector.divisor().toString()),
              resource,
              "only divisor's values %s are supported with the %s resource"
                  .formatted(
                      cpu ? "1m and 1" : String.join(", ", BYTE_UNITS),
                      name.replace("ephemeral-", "local ephemeral ")));
    }
  }
}
