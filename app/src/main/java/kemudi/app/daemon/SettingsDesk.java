package kemudi.app.daemon;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

/// Reads and writes the cluster's settings for `config`.
final class SettingsDesk {
  private final Client client;

  SettingsDesk(Client client) {
    this.client = client;
  }

  Settings current() {
    return Settings.of(client.find(ConfigMap.TYPE, Settings.KEY));
  }

  /// Every setting's value by its name.
  JsonObject all() {
    Map<String, String> stored = current().values();
    JsonObject all = JsonObject.EMPTY;
    for (Setting<?> setting : Setting.ALL) {
      all = all.with(setting.name(), stored.getOrDefault(setting.name(), setting.fallback()));
    }
    return all;
  }

  /// Stores a value, and returns as `outside` the Services whose node ports a new range leaves out.
  JsonObject set(String name, String value) {
    try {
      if (!client.createIfAbsent(ConfigMap.TYPE.named(Settings.KEY).putInData(name, value))) {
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

  private JsonArray outside(PortRange range) {
    List<Json> found = new ArrayList<>();
    for (Service service : client.list(Service.TYPE, Query.ALL).items()) {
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
}
