package kemudi.app.dashboard;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import kemudi.app.settings.SettingsDesk;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.http.Exchange;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.model.value.NameRule;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.server.ControlPlane;
import kemudi.server.auth.User;
import kemudi.server.auth.session.SessionKey;

/// The dashboard's own calls, for a browser that has shown its session. Reads that only sum objects
/// up go through the API in the process, as that user; the rest take the [Loopback].
final class Calls {
  private final ControlPlane server;
  private final Loopback loopback;
  private final Loads loads;
  private final Examination examination;

  Calls(ControlPlane server, Vertx vertx, InstantSource clock) {
    this.server = server;
    this.loopback = new Loopback(vertx, server.port(), server.doors().identity().authority());
    this.loads = new Loads(clock);
    this.examination = new Examination(clock);
  }

  /// Takes the segments of the path below [Dashboard#CALLS].
  Json answer(Exchange exchange, List<String> path, SessionKey key, User user) throws IOException {
    Client reader = server.client(user, Dashboard.AGENT);
    // Such as `PUT settings/*`.
    String shape = path.isEmpty() ? "" : path.getFirst() + "/*".repeat(path.size() - 1);
    return switch (exchange.method()
        + " "
        + (path.equals(List.of("registry", "image")) ? "registry/image" : shape)) {
      case "POST objects" -> Manifests.objects(Bodies.bytes(exchange));
      case "GET overview" -> overview(exchange, reader).ofCluster(parameter(exchange, "namespace"));
      case "GET apps/*/*/*" -> overview(exchange, reader).ofApp(app(reader, path));
      case "POST undo/*/*/*" ->
          JsonObject.EMPTY.with("revision", new Undo(loopback.api(key)).of(app(reader, path)));
      case "GET doctor" -> examine(exchange, reader, key);
      case "GET registry" -> console(reader, key).repositories();
      case "GET registry/image" ->
          console(reader, key)
              .image(repository(exchange), reference(exchange), parameter(exchange, "platform"));
      case "DELETE registry/image" -> {
        console(reader, key).remove(repository(exchange), reference(exchange));
        server
            .audit()
            .byBrowser(
                exchange,
                user,
                "delete",
                "images",
                repository(exchange) + ":" + reference(exchange));
        yield JsonObject.EMPTY;
      }
      case "GET settings" -> settings(reader);
      case "PUT settings/*" -> {
        Setting<?> setting = SettingsDesk.named(path.getLast());
        if (!(Bodies.object(exchange, Bodies.LONGEST).get("value")
            instanceof JsonString(String given))) {
          throw ApiException.badRequest("Give the setting's value as a string, under \"value\".");
        }
        String value = given.strip();
        SettingsDesk.check(setting, value);
        JsonArray outside =
            new SettingsDesk(loopback.api(key)).set(setting.name(), value).array("outside");
        yield SettingsDesk.described(setting, value)
            .with("writable", true)
            .with("outside", outside);
      }
      default -> throw ApiException.noSuchPath();
    };
  }

  private Overview overview(Exchange exchange, Client reader) {
    return new Overview(reader, loads, Objects.requireNonNull(exchange.raw().authority()).host());
  }

  private static App app(Client reader, List<String> path) {
    return App.get(reader, path.get(2), new ObjectKey(name(path.get(1)), name(path.get(3))));
  }

  private static String name(String text) {
    if (!NameRule.PATH_SEGMENT.accepts(text)) {
      throw ApiException.badRequest("\"" + text + "\" cannot be a name.");
    }
    return text;
  }

  private JsonObject examine(Exchange exchange, Client reader, SessionKey key) {
    List<String> targets =
        exchange.parameters().getOrDefault("target", List.of()).stream()
            .filter(target -> !target.isBlank())
            .map(String::strip)
            .toList();
    String namespace = parameter(exchange, "namespace");
    boolean chosen = !namespace.isEmpty();
    if (!chosen) {
      List<String> own = new Glance(reader).ownNamespaces();
      namespace = own.isEmpty() || own.contains("default") ? "default" : own.getFirst();
    }
    Examination.Question question =
        new Examination.Question(targets, parameter(exchange, "from"), name(namespace), chosen);
    return parameter(exchange, "quick").equals("true")
        ? examination.onPaper(reader, question)
        : examination.of(loopback.api(key), question);
  }

  private RegistryConsole console(Client reader, SessionKey key) {
    return new RegistryConsole(loopback.registry(key), new Glance(reader));
  }

  private static JsonArray settings(Client reader) {
    JsonObject values = new SettingsDesk(reader).all();
    boolean writable =
        new Glance(reader)
            .may(
                ResourceAttributes.EMPTY
                    .withVerb("patch")
                    .withResource(ConfigMap.TYPE.resource())
                    .withNamespace(Settings.KEY.namespace())
                    .withName(Settings.KEY.name()));
    return JsonArray.from(
        Setting.ALL,
        each ->
            SettingsDesk.described(each, values.string(each.name())).with("writable", writable));
  }

  private static RepositoryName repository(Exchange exchange) {
    return new RepositoryName(parameter(exchange, "repository"));
  }

  private static Reference reference(Exchange exchange) {
    return Reference.parse(parameter(exchange, "reference"));
  }

  private static String parameter(Exchange exchange, String name) {
    return exchange.parameters().getOrDefault(name, List.of("")).getFirst().strip();
  }
}
