package kemudi.model.settings;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.net.PortRange;

/// One cluster setting. Every setting is a constant here and an item of [#ALL].
///
/// @param fallback its value until someone sets another, in the form that people type
/// @param parser throws [IllegalArgumentException], saying what it expects, for a wrong value
public record Setting<T>(
    String name, String fallback, String description, Function<String, T> parser) {
  public static final Setting<PortRange> NODE_PORT_RANGE =
      new Setting<>(
          "service-node-port-range",
          "30000-32767",
          "The ports that NodePort Services may use.",
          PortRange::parse);

  public static final List<Setting<?>> ALL = List.of(NODE_PORT_RANGE);

  public static Optional<Setting<?>> named(String name) {
    return ALL.stream().filter(setting -> setting.name().equals(name)).findFirst();
  }
}
