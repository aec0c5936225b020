package kemudi.app.machine;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Taint;
import kemudi.model.value.Quantity;

/// What a `--config` file may say of the node.
///
/// @param reserved what pods may not request, by resource
/// @param runtimeSocket an outside CRI runtime to use instead of our own containerd
public record NodeChoices(
    Map<String, String> labels,
    List<Taint> taints,
    Map<String, Quantity> reserved,
    Optional<Path> runtimeSocket) {
  public static final NodeChoices NONE =
      new NodeChoices(Map.of(), List.of(), Map.of(), Optional.empty());
}
