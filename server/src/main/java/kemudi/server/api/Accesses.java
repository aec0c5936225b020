package kemudi.server.api;

import kemudi.model.client.Call;
import kemudi.model.client.Verb;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.FieldSelector;
import kemudi.server.auth.Access;

/// Puts a call in the authorizer's terms.
public final class Accesses {
  private Accesses() {}

  public static Access.ToResource of(Call call) {
    ResourceType<?> type = call.type();
    String name = call.key().name();
    if (name.isEmpty() && (call.verb() == Verb.LIST || call.verb() == Verb.WATCH)) {
      name = selectedName(call.parameters().getOrDefault("fieldSelector", ""));
    }
    // A namespace counts as being inside itself, so that a RoleBinding there can grant reading it.
    boolean isNamespace =
        (type.group().isEmpty() && type.resource().equals("namespaces"))
            || (type.resource().equals("projects") && type.group().equals("project.openshift.io"));
    String namespace =
        isNamespace && call.key().namespace().isEmpty()
            ? call.key().name()
            : call.key().namespace();
    return Access.ToResource.of(call.verb().word(), type, new ObjectKey(namespace, name))
        .withSubresource(call.subresource());
  }

  /// A list of one name needs only the right to that name.
  private static String selectedName(String fieldSelector) {
    try {
      return FieldSelector.parse(fieldSelector).required("metadata.name").orElse("");
    } catch (IllegalArgumentException _) {
      return ""; // the list itself will refuse the selector
    }
  }
}
