package kemudi.server.kinds.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.object.ResourceType;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// ConfigMaps, the one that holds the cluster's settings among them.
final class ConfigMapRules implements KindRules<ConfigMap> {
  private static final Traits TRAITS =
      Traits.USUAL.shortNames("cm").with(Trait.QUALIFIED_FINALIZERS);

  @Override
  public ResourceType<ConfigMap> type() {
    return ConfigMap.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public void validate(ConfigMap map, FieldErrors errors) {
    DataChecks.keys(map.data().keySet(), errors.at("data"));
    DataChecks.keys(map.binaryData().keySet(), errors.at("binaryData"));
    for (String key : map.binaryData().keySet()) {
      errors
          .at("data")
          .key(key)
          .require(!map.data().containsKey(key), key, "duplicate of key present in binaryData");
    }
    long text = map.data().values().stream().mapToLong(value -> value.getBytes(UTF_8).length).sum();
    if (text + DataChecks.size(map.binaryData()) > DataChecks.LIMIT) {
      errors.key("").tooLong(DataChecks.LIMIT);
    }
    if (map.key().equals(Settings.KEY)) {
      map.data()
          .forEach((name, value) -> validateSetting(name, value, errors.at("data").key(name)));
    }
  }

  private static void validateSetting(String name, String value, FieldErrors errors) {
    try {
      Setting.named(name)
          .ifPresentOrElse(
              setting -> new Settings(Map.of(name, value)).get(setting),
              () -> errors.notSupported(name, Setting.ALL.stream().map(Setting::name).toList()));
    } catch (IllegalArgumentException e) {
      errors.invalid(value, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void validateUpdate(ConfigMap map, ConfigMap old, FieldErrors errors) {
    DataChecks.immutable(map.json(), old.json(), List.of("data", "binaryData"), errors);
  }

  @Override
  public List<Column<ConfigMap>> columns() {
    return List.of(
        Column.objectName(),
        Column.<ConfigMap>number("Data", map -> (long) map.data().size() + map.binaryData().size())
            .declaredAs("string"),
        Column.age());
  }
}
