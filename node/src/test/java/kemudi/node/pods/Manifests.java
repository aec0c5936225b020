package kemudi.node.pods;

import java.util.function.UnaryOperator;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;

/// Pods for tests, from YAML.
public final class Manifests {
  private Manifests() {}

  /// Pod `shop/web` with this spec. A container has the image `app` unless it names another.
  public static Pod pod(String spec) {
    UnaryOperator<Container> defaults =
        container -> container.image().isEmpty() ? container.withImage("app") : container;
    return Pod.TYPE
        .named(new ObjectKey("shop", "web"))
        .editMetadata(metadata -> metadata.withUid("uid-web"))
        .withSpec(
            new PodSpec(yaml(spec))
                .editEachOfContainers(defaults)
                .editEachOfInitContainers(defaults));
  }

  public static JsonObject yaml(String text) {
    return YamlReader.readObject(text);
  }
}
