package kemudi.node.pods.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.ConfigMapKeySelector;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.EnvFromSource;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.EnvVarSource;
import kemudi.model.api.core.SecretKeySelector;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.pods.sources.DownwardApi;
import kemudi.node.pods.sources.Sources;

/// Works out a container's variables: `env` wins over `envFrom`, and both over service links.
public record Environment(DownwardApi self, Sources sources, Map<String, String> serviceLinks) {

  public Map<String, String> of(Container container) {
    Map<String, String> values = new LinkedHashMap<>(serviceLinks);
    for (EnvFromSource from : container.envFrom()) {
      Optional<Map<String, byte[]>> data =
          from.secretRef() != null
              ? secret(from.secretRefOrEmpty().name(), from.secretRefOrEmpty().optionalOr(false))
              : configMap(
                  from.configMapRefOrEmpty().name(), from.configMapRefOrEmpty().optionalOr(false));
      data.orElse(Map.of())
          .forEach((key, value) -> values.put(from.prefix() + key, new String(value, UTF_8)));
    }
    for (EnvVar variable : container.env()) {
      Optional<String> value =
          variable.valueFrom() == null
              ? Optional.of(Variables.expand(variable.value(), values))
              : value(variable.valueFromOrEmpty(), container);
      value.ifPresent(text -> values.put(variable.name(), text));
    }
    return values;
  }

  private Optional<String> value(EnvVarSource from, Container container) {
    if (from.fieldRef() != null) {
      return Optional.of(self.field(from.fieldRefOrEmpty()));
    } else if (from.resourceFieldRef() != null) {
      return Optional.of(self.resource(from.resourceFieldRefOrEmpty(), container.name()));
    } else if (from.configMapKeyRef() != null) {
      ConfigMapKeySelector ref = from.configMapKeyRefOrEmpty();
      return configMap(ref.name(), ref.optionalOr(false))
          .flatMap(data -> key(data, ref.key(), ref.optionalOr(false), "ConfigMap", ref.name()));
    } else if (from.secretKeyRef() != null) {
      SecretKeySelector ref = from.secretKeyRefOrEmpty();
      return secret(ref.name(), ref.optionalOr(false))
          .flatMap(data -> key(data, ref.key(), ref.optionalOr(false), "Secret", ref.name()));
    }
    throw Refusal.ofConfig("kemudi cannot take a variable from " + from.json().keys());
  }

  private Optional<Map<String, byte[]>> configMap(String name, boolean optional) {
    return required(sources.configMap(name), optional, "configmap \"" + name + "\" not found");
  }

  private Optional<Map<String, byte[]>> secret(String name, boolean optional) {
    return required(sources.secret(name), optional, "secret \"" + name + "\" not found");
  }

  private Optional<String> key(
      Map<String, byte[]> data, String key, boolean optional, String kind, String name) {
    return required(
            Optional.ofNullable(data.get(key)),
            optional,
            "couldn't find key %s in %s %s/%s".formatted(key, kind, self.pod().namespace(), name))
        .map(value -> new String(value, UTF_8));
  }

  private static <T> Optional<T> required(Optional<T> found, boolean optional, String complaint) {
    if (found.isEmpty() && !optional) {
      throw Refusal.ofConfig(complaint);
    }
    return found;
  }
}
