package kemudi.model.join;

import static java.util.Objects.requireNonNullElse;

import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;

/// A release of kemudi, and which others it can share a cluster with.
///
/// @param protocol numbers all that nodes and servers expect of each other. Raise it with a change
///   that the other side may come to depend on.
/// @param oldestProtocol the lowest that this release still works with, as a node or as a server
public record Release(String name, long protocol, long oldestProtocol) {
  public static final Release THIS =
      new Release(
          requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "unpackaged"),
          1,
          1);

  /// That of a server whose greeting names none.
  private static final Release FIRST = new Release("0.1.0", 1, 1);

  static Release of(JsonObject json) {
    return json.has("protocol")
        ? new Release(json.string("name"), json.integer("protocol"), json.integer("oldestProtocol"))
        : FIRST;
  }

  JsonObject json() {
    return JsonObject.of("name", name)
        .with("protocol", protocol)
        .with("oldestProtocol", oldestProtocol);
  }

  /// Throws a [Problem] that says which side to upgrade, unless a machine of this release can work
  /// with that server.
  public void requireFit(Release server, String host) {
    boolean serverIsOld = server.protocol < oldestProtocol;
    if (serverIsOld || protocol < server.oldestProtocol) {
      throw new Problem(
          "release-mismatch",
          "This machine runs kemudi %s, which is too %s for the %s of the server at %s"
              .formatted(name, serverIsOld ? "new" : "old", server.name, host),
          serverIsOld
              ? "Upgrade the servers first, or install " + server.name + " here."
              : "Install " + server.name + " here.");
    }
  }
}
