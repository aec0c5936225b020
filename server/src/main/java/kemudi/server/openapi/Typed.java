package kemudi.server.openapi;

import java.util.List;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.KindRules;

/// A kind together with the name of its schema.
record Typed(String group, String version, String kind, String definition) {
  static final String EXTENSION = "x-kubernetes-group-version-kind";

  private static final String META = "io.k8s.apimachinery.pkg.apis.meta.v1.";

  static Typed of(ResourceType<?> type) {
    String definition = type.definition();
    if (definition.isEmpty()) {
      String reversedGroup = String.join(".", List.of(type.group().split("\\.", -1)).reversed());
      definition = reversedGroup + "." + type.version() + "." + type.kind();
    }
    return new Typed(type.group(), type.version(), type.kind(), definition);
  }

  static Typed listOf(KindRules<?> rules) {
    String listKind = rules.traits().listKind();
    return of(rules.type()).sibling(listKind.isEmpty() ? rules.type().kind() + "List" : listKind);
  }

  /// One of the types that all groups share, such as `Status`.
  static Typed meta(String kind) {
    return new Typed("", "v1", kind, META + kind);
  }

  /// Another kind of the same group and version.
  Typed sibling(String other) {
    return new Typed(
        group, version, other, definition.substring(0, definition.lastIndexOf('.') + 1) + other);
  }

  JsonObject groupVersionKind() {
    return JsonObject.of("group", group).with("version", version).with("kind", kind);
  }
}
