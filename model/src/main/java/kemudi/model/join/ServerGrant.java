package kemudi.model.join;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;

/// What a server gives a machine that is to be one too: the cluster's keys, and the members of
/// etcd.
///
/// @param files the text of each, by its path in the data folder
public record ServerGrant(Map<String, String> files) {
  /// Takes an [Application] with a token for servers.
  public static final String PATH = Greeting.PATHS + "servers";

  /// The code of a refusal that passes by itself.
  public static final String BUSY = "servers-busy";

  private static final Pattern FILE = Pattern.compile("(pki|etcd)/[a-z][a-z0-9.-]*");

  /// Throws [IllegalArgumentException] if a path leads anywhere else than where keys are kept.
  public static ServerGrant of(JsonObject json) {
    JsonObject files = json.object("files");
    if (!files.keys().stream().allMatch(FILE.asMatchPredicate())) {
      throw new IllegalArgumentException("it names a file that is no key");
    }
    return new ServerGrant(
        files.keys().stream().collect(Collectors.toMap(path -> path, files::string)));
  }

  public JsonObject json() {
    Map<String, Json> texts = new HashMap<>();
    files.forEach((path, text) -> texts.put(path, Json.of(text)));
    return JsonObject.of("files", JsonObject.from(texts));
  }

  /// Leaves the keys out, so that they cannot reach a log.
  @Override
  public String toString() {
    return "ServerGrant" + files.keySet();
  }
}
