package kemudi.model.net;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import kemudi.model.api.core.Node;
import kemudi.model.json.JsonObject;

/// The ports that other programs listen on. Each node says so on its Node, and a server gives none
/// of them to a Service.
public final class TakenPorts {
  private static final String ANNOTATION = "kemudi/taken-ports";

  private TakenPorts() {}

  /// The holder of each port in words. What cannot be read counts as nothing.
  public static Map<Integer, String> on(Node node) {
    Map<Integer, String> holders = new TreeMap<>();
    for (String entry : node.annotations().getOrDefault(ANNOTATION, "").split(",", -1)) {
      String[] sides = entry.split("=", 2);
      if (sides.length == 2 && sides[0].matches("[0-9]{1,5}")) {
        holders.put(Integer.parseInt(sides[0]), sides[1]);
      }
    }
    return holders;
  }

  /// The merge patch by which a Node says this, or nothing if it does already.
  public static Optional<JsonObject> patch(Node node, Map<Integer, String> holders) {
    String text =
        new TreeMap<>(holders)
            .entrySet().stream()
                .map(each -> each.getKey() + "=" + each.getValue().replaceAll("[^ -~]|,", "?"))
                .collect(Collectors.joining(","));
    return text.equals(node.annotations().getOrDefault(ANNOTATION, ""))
        ? Optional.empty()
        : Optional.of(
            JsonObject.of(
                "metadata", JsonObject.of("annotations", JsonObject.of(ANNOTATION, text))));
  }
}
