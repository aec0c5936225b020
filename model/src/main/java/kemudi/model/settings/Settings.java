package kemudi.model.settings;

import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.object.ObjectKey;

/// The cluster's settings at one moment: the data of one ConfigMap.
public record Settings(Map<String, String> values) {
  public static final ObjectKey KEY = new ObjectKey("kube-system", "kemudi-settings");

  /// The informer that mirrors them, to follow changes with.
  public static Informer<ConfigMap> informer(Informers informers) {
    return informers.of(
        ConfigMap.TYPE, Query.in(KEY.namespace()).withField("metadata.name", KEY.name()));
  }

  public static Settings of(Optional<ConfigMap> stored) {
    return new Settings(stored.map(ConfigMap::data).orElse(Map.of()));
  }

  public static Settings current(Informer<ConfigMap> informer) {
    return of(informer.find(KEY));
  }

  /// A setting's value. The API refuses to store one that does not parse.
  public <T> T get(Setting<T> setting) {
    return setting.parser().apply(values.getOrDefault(setting.name(), setting.fallback()));
  }
}
