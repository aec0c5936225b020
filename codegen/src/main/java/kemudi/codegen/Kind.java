package kemudi.codegen;

import java.util.List;

/// One line of `kinds.txt`.
record Kind(String group, String version, String name, String resource, boolean namespaced) {
  static Kind parse(List<String> words) {
    String apiVersion = words.get(0);
    int slash = apiVersion.indexOf('/');
    return new Kind(
        apiVersion.substring(0, Math.max(slash, 0)),
        apiVersion.substring(slash + 1),
        words.get(1),
        words.get(2).equals("-") ? "" : words.get(2),
        words.get(3).equals("namespaced"));
  }

  /// The end of this kind's definition name, such as `apps.v1.Deployment` or
  /// `openshift.apps.v1.DeploymentConfig`.
  String shortName() {
    return (group.endsWith(".openshift.io") ? Definition.OPENSHIFT : "")
        + (group.isEmpty() ? "core" : group.replaceFirst("\\..*", ""))
        + "."
        + version
        + "."
        + name;
  }
}
