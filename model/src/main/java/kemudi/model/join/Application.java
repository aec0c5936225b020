package kemudi.model.join;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kemudi.model.api.core.Taint;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;

/// A machine's request to become a node.
///
/// @param token the word of a [JoinToken]
/// @param publicKey as PEM text; the private key never leaves the machine
public record Application(
    String token,
    String name,
    IpAddress address,
    String publicKey,
    Map<String, String> labels,
    List<Taint> taints) {
  /// Answers with a [Grant].
  public static final String PATH = Greeting.PATHS + "nodes";

  /// Refuses as [#PATH] would, but changes nothing, and answers with a [Prospect].
  public static final String TRIAL_PATH = Greeting.PATHS + "trial";

  /// Throws [IllegalArgumentException] if it has no address.
  public static Application of(JsonObject json) {
    JsonObject labels = json.object("labels");
    return new Application(
        json.string("token"),
        json.string("name"),
        IpAddress.parse(json.string("address")),
        json.string("publicKey"),
        labels.keys().stream().collect(Collectors.toMap(key -> key, labels::string)),
        json.array("taints").objects().stream().map(Taint::new).toList());
  }

  public JsonObject json() {
    Map<String, Json> values = new HashMap<>();
    labels.forEach((key, value) -> values.put(key, Json.of(value)));
    return JsonObject.of("token", token)
        .with("name", name)
        .with("address", address.toString())
        .with("publicKey", publicKey)
        .with("labels", JsonObject.from(values))
        .with("taints", JsonArray.from(taints, Taint::json));
  }

  /// Leaves the token out, so that it cannot reach a log.
  @Override
  public String toString() {
    return "Application[" + name + "]";
  }
}
