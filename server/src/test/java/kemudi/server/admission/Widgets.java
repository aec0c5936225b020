package kemudi.server.admission;

import java.util.List;
import java.util.Set;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.Verb;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ResourceType;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;

/// A kind that is added at run time, as a custom resource is, and that can be connected to.
final class Widgets implements KindRules<AnyResource> {
  static final ResourceType<AnyResource> TYPE =
      ResourceType.dynamic("example.com", "v1", "Widget", "widgets", true);

  @Override
  public ResourceType<AnyResource> type() {
    return TYPE;
  }

  @Override
  public kemudi.model.schema.Schema.Struct schema() {
    return BuiltInSchemas.named(ConfigMap.TYPE.definition());
  }

  @Override
  public List<Subresource<AnyResource>> subresources() {
    return List.of(
        new Subresource.Connection<>(
            "exec", "PodExecOptions", Set.of(Verb.GET), (_, exchange) -> exchange.send(204)));
  }
}
