package kemudi.app.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.PortRange;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;

/// Reads and writes the cluster's settings as one user.
public final class SettingsDesk {
  private final Client client;

  public SettingsDesk(Client client) {
    this.client = client;
  }

  public Settings current() {
    return Settings.of(client.find(ConfigMap.TYPE, Settings.KEY));
  }

  /// Every setting's value by its name.
  public JsonObject all() {
    Map<String, String> stored = current().values();
    JsonObject all = JsonObject.EMPTY;
    for (Setting<?> setting : Setting.ALL) {
      all = all.with(setting.name(), stored.getOrDefault(setting.name(), setting.fallback()));
    }
    return all;
  }

  /// Stores a value, and returns as `outside` the Services whose node ports a new range leaves out.
  public JsonObject set(String name, String value) {
    try {
      if (client.find(ConfigMap.TYPE, Settings.KEY).isPresent()
          || !client.createIfAbsent(ConfigMap.TYPE.named(Settings.KEY).putInData(name, value))) {
        client.patch(
            ConfigMap.TYPE,
            Settings.KEY,
            PatchType.MERGE,
            JsonObject.of("data", JsonObject.of(name, value)));
      }
    } catch (ApiException e) {
      throw new Problem(
          "bad-setting",
          "The API refused the setting: " + e.getMessage(),
          "See `kemudi config list`.",
          e);
    }
    return JsonObject.of(
        "outside",
        name.equals(Setting.NODE_PORT_RANGE.name())
            ? outside(PortRange.parse(value))
            : JsonArray.EMPTY);
  }

  /// The setting is stored by now, so a user who may not list Services is only told of none.
  private List<Service> services() {
    try {
      return client.list(Service.TYPE, Query.ALL).items();
    } catch (ApiException e) {
      if (e.code() == 403) {
        return List.of();
      }
      throw e;
    }
  }

  private JsonArray outside(PortRange range) {
    List<Json> found = new ArrayList<>();
    for (Service service : services()) {
      Stream.concat(
              service.spec().ports().stream().map(ServicePort::nodePort),
              Stream.of(service.spec().healthCheckNodePort()))
          .filter(port -> port != 0 && !range.contains(port))
          .distinct()
          .forEach(
              port ->
                  found.add(
                      JsonObject.of("service", service.key().toString()).with("nodePort", port)));
    }
    return new JsonArray(found);
  }

  /// Throws a [Problem] unless the setting can have this value.
  public static void check(Setting<?> setting, String value) {
    try {
      var _ = setting.parser().apply(value);
    } catch (IllegalArgumentException e) {
      throw new Problem(
          "bad-setting",
          "Cannot set " + setting.name() + ": " + e.getMessage(),
          "It is unchanged; its default is " + shown(setting.fallback()) + ".",
          e);
    }
  }

  public static Setting<?> named(String name) {
    return Setting.named(name)
        .orElseThrow(
            () ->
                new Problem(
                    "unknown-setting",
                    "There is no setting \"" + name + "\"",
                    "There are "
                        + Setting.ALL.stream().map(Setting::name).collect(Collectors.joining(", "))
                        + "."));
  }

  public static JsonObject described(Setting<?> setting, String value) {
    return JsonObject.of("name", setting.name())
        .with("value", value)
        .with("default", setting.fallback())
        .with("description", setting.description());
  }

  public static String shown(String value) {
    return value.isEmpty() ? "\"\"" : value;
  }
}
