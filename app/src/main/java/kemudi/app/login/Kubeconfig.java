package kemudi.app.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.UnaryOperator;
import kemudi.app.machine.HostNetwork;
import kemudi.model.host.Layout;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.MalformedException;
import kemudi.model.json.YamlReader;
import kemudi.model.json.YamlWriter;
import kemudi.model.lifecycle.Problem;
import kemudi.model.pki.Identity;

/// One way into a cluster: where it is, and who calls.
public record Kubeconfig(String server, Identity identity) {
  /// The name of our cluster, user and context in any kubeconfig.
  public static final String NAME = "kemudi";

  private static final List<String> LISTS = List.of("clusters", "users", "contexts");

  public static Kubeconfig of(String host, int port, Identity identity) {
    return new Kubeconfig("https://" + host + ":" + port, identity);
  }

  public static Path adminFile(Layout layout) {
    return layout.config().resolve("admin.kubeconfig");
  }

  /// Reads a file that [#text] wrote.
  public static Kubeconfig read(Path file) throws IOException {
    try {
      JsonObject json = YamlReader.readObject(Files.readString(file));
      JsonObject cluster = json.array("clusters").objects().getFirst().object("cluster");
      JsonObject user = json.array("users").objects().getFirst().object("user");
      return new Kubeconfig(
          cluster.string("server"),
          new Identity(
              decode(user.string("client-certificate-data")),
              decode(user.string("client-key-data")),
              decode(cluster.string("certificate-authority-data"))));
    } catch (MalformedException | NoSuchElementException | IllegalArgumentException e) {
      throw new Problem(
          "damaged-file",
          file + " is damaged",
          "Run `kemudi stop` and `kemudi up`, which writes it anew.",
          e);
    }
  }

  public String text() {
    return YamlWriter.text(addTo(JsonObject.EMPTY));
  }

  /// The same, with a namespace to work in unless it is "".
  public String text(String namespace) {
    return namespace.isEmpty()
        ? text()
        : YamlWriter.text(
            put(
                addTo(JsonObject.EMPTY),
                "contexts",
                "context",
                context -> context.with("namespace", namespace)));
  }

  /// Someone's kubeconfig with one identity in place of another. Without that one it is unchanged.
  static JsonObject renewIn(JsonObject config, Identity old, Identity fresh) {
    boolean holdsOld =
        config.array("users").objects().stream()
            .filter(Kubeconfig::isOurs)
            .anyMatch(
                entry -> entry.object("user").string("client-key-data").equals(encode(old.key())));
    return holdsOld ? put(config, "users", "user", _ -> user(fresh)) : config;
  }

  private static JsonObject user(Identity identity) {
    return JsonObject.of("client-certificate-data", encode(identity.certificate()))
        .with("client-key-data", encode(identity.key()));
  }

  /// Someone's kubeconfig with our entries in it. They become current only if nothing is.
  JsonObject addTo(JsonObject config) {
    JsonObject merged = config.with("apiVersion", "v1").with("kind", "Config");
    merged =
        put(
            merged,
            "clusters",
            "cluster",
            _ ->
                JsonObject.of("server", server)
                    .with("certificate-authority-data", encode(identity.authority())));
    merged = put(merged, "users", "user", _ -> user(identity));
    // The context keeps a namespace that its user has chosen.
    merged =
        put(
            merged,
            "contexts",
            "context",
            context -> context.with("cluster", NAME).with("user", NAME));
    return config.string("current-context").isEmpty()
        ? merged.with("current-context", NAME)
        : merged;
  }

  /// Whether a kubeconfig's entries under our name lead to a cluster on another machine.
  static boolean isTakenByAnother(JsonObject config) {
    return config.array("clusters").objects().stream()
        .filter(Kubeconfig::isOurs)
        .map(entry -> entry.object("cluster").string("server"))
        .anyMatch(
            server ->
                HostNetwork.addresses().stream()
                    .noneMatch(own -> server.startsWith("https://" + own + ":")));
  }

  static JsonObject removeFrom(JsonObject config) {
    JsonObject rest = config;
    for (String list : LISTS) {
      List<Json> entries = entries(config, list);
      if (entries.stream().anyMatch(Kubeconfig::isOurs)) {
        rest =
            rest.with(
                list, new JsonArray(entries.stream().filter(entry -> !isOurs(entry)).toList()));
      }
    }
    return config.string("current-context").equals(NAME) ? rest.with("current-context", "") : rest;
  }

  private static JsonObject put(
      JsonObject config, String list, String field, UnaryOperator<JsonObject> change) {
    JsonArray entries = new JsonArray(entries(config, list));
    if (entries.items().stream().noneMatch(Kubeconfig::isOurs)) {
      entries = entries.plus(JsonObject.of("name", NAME));
    }
    return config.with(
        list,
        entries.map(entry -> isOurs(entry) ? ((JsonObject) entry).edit(field, change) : entry));
  }

  private static List<Json> entries(JsonObject config, String list) {
    Json value = config.get(list);
    if (value != null && !(value instanceof JsonArray) && !(value instanceof JsonNull)) {
      throw new MalformedException(list + " is not a list");
    }
    return config.array(list).items();
  }

  private static boolean isOurs(Json entry) {
    return entry instanceof JsonObject named && named.string("name").equals(NAME);
  }

  private static String encode(String pem) {
    return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
  }

  private static String decode(String data) {
    return new String(Base64.getDecoder().decode(data), UTF_8);
  }
}
