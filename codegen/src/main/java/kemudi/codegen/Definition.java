package kemudi.codegen;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/// An object type, under its OpenAPI name, such as `io.k8s.api.apps.v1.Deployment`.
record Definition(String name, ObjectNode schema) {
  /// How the short names of OpenShift's types start, since it has a group `apps` of its own.
  static final String OPENSHIFT = "openshift.";

  private static final Pattern NAME = Pattern.compile(".*\\.((\\w+)\\.(v\\w+)\\.(\\w+))");

  /// The group's first word, the version and the type, such as `apps.v1.Deployment`.
  String shortName() {
    return family() + part(1);
  }

  String simpleName() {
    return part(4);
  }

  /// A package for each group. Of the one group with two versions, the older says its version.
  String javaPackage() {
    boolean superseded = shortName().startsWith("autoscaling.v1.");
    return "kemudi.model.api." + family() + part(2) + (superseded ? part(3) : "");
  }

  String javaName() {
    return javaPackage() + "." + simpleName();
  }

  private String family() {
    return name.startsWith("io." + OPENSHIFT) ? OPENSHIFT : "";
  }

  private String part(int group) {
    Matcher matcher = NAME.matcher(name);
    if (!matcher.matches()) {
      throw new IllegalArgumentException("not the name of a versioned type: " + name);
    }
    return matcher.group(group);
  }
}
