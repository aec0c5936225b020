package kemudi.server.auth;

import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;

/// What a caller wants to do, in the terms that RBAC's rules use.
public sealed interface Access {
  String verb();

  /// Something done to API objects. Whatever does not apply is "".
  record ToResource(
      String verb,
      String group,
      String version,
      String resource,
      String subresource,
      String namespace,
      String name)
      implements Access {
    public static ToResource of(String verb, ResourceType<?> type, ObjectKey key) {
      return new ToResource(
          verb, type.group(), type.version(), type.resource(), "", key.namespace(), key.name());
    }

    public ToResource withSubresource(String other) {
      return new ToResource(verb, group, version, resource, other, namespace, name);
    }
  }

  /// A request for any other URL, such as `/version`. The verb is its method in lower case.
  record ToPath(String verb, String path) implements Access {}
}
