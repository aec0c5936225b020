package kemudi.app.join;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import kemudi.app.machine.FileFailures;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.join.Grant;
import kemudi.model.join.JoinToken;
import kemudi.model.join.Renewal;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;

/// What makes a machine a worker of one cluster. It is one file, so a crash leaves all of it or
/// none.
///
/// @param hosts where the server has been or may be found; the first is the one in use
/// @param authority the cluster's, as PEM text
/// @param key the node's private key, as PEM text
public record Membership(List<String> hosts, int port, String authority, String key, Grant grant) {
  private static final int FORMAT = 1;
  private static final int MOST_HOSTS = 16;

  static Path file(Layout layout) {
    return layout.data().resolve("pki/membership.json");
  }

  public static Membership read(Layout layout) {
    try {
      JsonObject json = JsonReader.readObject(Files.readAllBytes(file(layout)));
      if (json.integer("format") != FORMAT || json.array("hosts").isEmpty()) {
        throw new MalformedException("it is not of format " + FORMAT);
      }
      return new Membership(
          json.array("hosts").strings(),
          (int) json.integer("port"),
          json.string("authority"),
          json.string("key"),
          Grant.of(json.object("grant")));
    } catch (IOException | MalformedException | IllegalArgumentException e) {
      throw new Problem(
          "damaged-file",
          "This node's credentials in " + file(layout) + " cannot be read: " + e,
          "Run `kemudi reset --yes` here and `kubectl delete node` for it, then join again.",
          e);
    }
  }

  public void save(Layout layout) {
    try {
      SafeFiles.writeSecret(
          file(layout),
          JsonObject.of("hosts", JsonArray.ofStrings(hosts))
                  .with("port", port)
                  .with("authority", authority)
                  .with("key", key)
                  .with("grant", grant.json())
                  .with("format", FORMAT)
              + "\n");
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
  }

  public URI server() {
    return URI.create("https://" + hosts.getFirst() + ":" + port);
  }

  public Identity client() {
    return new Identity(grant.client(), key, authority);
  }

  public Identity serving() {
    return new Identity(grant.serving(), key, authority);
  }

  public String authorityHash() {
    return JoinToken.hashOf(Pem.certificate(authority));
  }

  /// The same, with these hosts ahead of those that it knew.
  Membership preferring(List<String> better) {
    return new Membership(
        Stream.concat(better.stream(), hosts.stream()).distinct().limit(MOST_HOSTS).toList(),
        port,
        authority,
        key,
        grant);
  }

  /// The same, with these hosts next after the one in use.
  Membership knowing(List<String> servers) {
    return hosts.containsAll(servers)
        ? this
        : preferring(servers).preferring(List.of(hosts.getFirst()));
  }

  Membership renewed(ServerDoor door, IpAddress address) {
    return new Membership(
        hosts,
        port,
        authority,
        key,
        door.renew(Renewal.signed(grant.client(), address, Pem.privateKey(key))));
  }

  /// Leaves the key out, so that it cannot reach a log.
  @Override
  public String toString() {
    return "Membership[" + server() + "]";
  }
}
