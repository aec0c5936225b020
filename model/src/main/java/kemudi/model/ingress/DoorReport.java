package kemudi.model.ingress;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.net.Ports;

/// What a node says of its front door, on its Node.
///
/// @param ports those that it listens on
/// @param trouble why it lacks one that it should have, with the next step; or ""
public record DoorReport(Set<Integer> ports, String trouble) {
  public static final DoorReport IDLE = new DoorReport(Set.of(), "");
  private static final String PORTS = "kemudi/ingress-ports";
  private static final String TROUBLE = "kemudi/ingress-trouble";

  public static DoorReport on(Node node) {
    List<String> listed = List.of(node.annotations().getOrDefault(PORTS, "").split(",", -1));
    return new DoorReport(
        Stream.of(Ports.HTTP, Ports.HTTPS)
            .filter(port -> listed.contains(port.toString()))
            .collect(toSet()),
        node.annotations().getOrDefault(TROUBLE, ""));
  }

  /// The merge patch by which a Node says this.
  public JsonObject patch() {
    String listed = ports.stream().sorted().map(String::valueOf).collect(joining(","));
    return JsonObject.of(
        "metadata",
        JsonObject.of(
            "annotations", JsonObject.of(PORTS, orNull(listed)).with(TROUBLE, orNull(trouble))));
  }

  private static Json orNull(String text) {
    return text.isEmpty() ? JsonNull.NULL : Json.of(text);
  }
}
