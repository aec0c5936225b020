package kemudi.server.kinds.flowcontrol;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Inert;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;

/// What the two kinds share.
final class FlowControl {
  static final Traits TRAITS = Traits.USUAL.with(Trait.GENERATION, Trait.QUALIFIED_FINALIZERS);

  private FlowControl() {}

  static List<String> warning(ResourceType<?> type) {
    return List.of(Inert.warning(type, "requests are not queued by priority"));
  }

  static <T extends Resource<T>> Subresource<T> status() {
    return Subresource.<T>status(
        (object, _, errors) -> {
          Set<String> types = new HashSet<>();
          errors
              .at("status", "conditions")
              .each(
                  object.json().object("status").array("conditions").objects(),
                  (condition, at) -> {
                    String type = condition.string("type");
                    if (!types.add(type)) {
                      at.at("type").duplicate(type);
                    }
                    if (type.isEmpty()) {
                      at.at("type").required("must not be empty");
                    }
                  });
        });
  }
}
