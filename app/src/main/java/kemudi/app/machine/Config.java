package kemudi.app.machine;

import java.util.Map;
import java.util.Optional;
import kemudi.model.net.Cidr;

/// What must be chosen before the first start. Whatever is empty was left to kemudi.
///
/// @param settings cluster settings by name, for `up` to set
public record Config(
    Optional<Cidr> podRange,
    Optional<Cidr> serviceRange,
    Optional<String> domain,
    NodeChoices node,
    Map<String, String> settings) {
  public static final Config NONE =
      new Config(Optional.empty(), Optional.empty(), Optional.empty(), NodeChoices.NONE, Map.of());
}
