package kemudi.model.join;

import java.time.Instant;
import kemudi.model.json.JsonObject;

/// What a server tells anyone who asks.
///
/// @param authority the cluster's certificate authority as PEM text
public record Greeting(String authority, Instant time, Release release) {
  /// Every path of the exchange begins with this.
  public static final String PATHS = "/join/v1/";

  /// The user in the certificate of every server's API.
  public static final String SERVER = "kube-apiserver";

  public static final String PATH = PATHS + "greeting";

  /// On a node's own port: a server posts here so that the node sees where it is.
  public static final String CALL_PATH = PATHS + "call";

  /// That of a server of this release.
  public Greeting(String authority, Instant time) {
    this(authority, time, Release.THIS);
  }

  public static Greeting of(JsonObject json) {
    return new Greeting(
        json.string("authority"),
        Instant.ofEpochMilli(json.integer("time")),
        Release.of(json.object("release")));
  }

  public JsonObject json() {
    return JsonObject.of("authority", authority)
        .with("time", time.toEpochMilli())
        .with("release", release.json());
  }
}
