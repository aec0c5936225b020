package kemudi.server.kinds.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Secret;
import kemudi.model.api.meta.Status;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildRequest;
import kemudi.model.api.openshift.build.BuildTriggerCause;
import kemudi.model.api.openshift.build.WebHookTrigger;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.server.http.Replies;
import kemudi.server.rules.Subresource;

/// The `webhooks/SECRET/KIND` subresource, by which a git host starts a build. Anyone may call it:
/// the secret in the URL is the login.
record Webhooks(Client client, Instantiation instantiation)
    implements Subresource.Connector<BuildConfig> {
  static final List<String> KINDS = List.of("bitbucket", "generic", "github", "gitlab");
  private static final int LONGEST_BODY = 5 << 20;

  @Override
  public void connect(BuildConfig config, Exchange exchange) throws IOException {
    List<String> path = List.of(exchange.path().split("/", 0));
    String kind = path.getLast();
    WebHookTrigger trigger = accepting(config, kind, path.get(path.size() - 2));
    Push push = Push.read(kind, body(exchange));
    Optional<String> commit = push.commitFor(config.spec().source().gitOrEmpty().ref());
    if (commit.isEmpty()) {
      Replies.json(
          exchange,
          200,
          new Status(JsonObject.of("apiVersion", "v1").with("kind", "Status"))
              .withStatus("Success")
              .withCode(200)
              .withMessage(
                  "skipping build: this is no push to the branch that " + config.name() + " builds")
              .json());
      return;
    }
    BuildRequest request =
        BuildRequest.EMPTY
            .withEnv(trigger.allowEnv() ? push.env() : List.of())
            .addToTriggeredBy(
                new BuildTriggerCause(
                        JsonObject.of(kind + "WebHook", JsonObject.of("secret", "<secret>")))
                    .withMessage(title(kind) + " WebHook"));
    if (!commit.get().isEmpty()) {
      request =
          request.editRevision(
              revision -> revision.withType("Git").editGit(git -> git.withCommit(commit.get())));
    }
    Replies.json(exchange, 200, instantiation.start(config, request, false).json());
  }

  private static String title(String kind) {
    return switch (kind) {
      case "github" -> "GitHub";
      case "gitlab" -> "GitLab";
      case "bitbucket" -> "Bitbucket";
      default -> "Generic";
    };
  }

  private WebHookTrigger accepting(BuildConfig config, String kind, String escapedSecret) {
    byte[] given = URLDecoder.decode(escapedSecret.replace("+", "%2B"), UTF_8).getBytes(UTF_8);
    return config.spec().triggers().stream()
        .filter(trigger -> KINDS.contains(kind) && trigger.type().equalsIgnoreCase(kind))
        .map(trigger -> new WebHookTrigger(trigger.json().object(kind)))
        .filter(
            trigger ->
                given.length > 0
                    && MessageDigest.isEqual(given, secretOf(trigger, config.namespace())))
        .findFirst()
        .orElseThrow(
            () ->
                ApiException.of(
                    401,
                    "Unauthorized",
                    "the webhook \"%s\" for \"%s\" did not accept your secret"
                        .formatted(kind, config.name())));
  }

  private byte[] secretOf(WebHookTrigger trigger, String namespace) {
    if (trigger.secretReference() == null) {
      return trigger.secret().getBytes(UTF_8);
    }
    return Base64.getDecoder()
        .decode(
            client
                .find(
                    Secret.TYPE, new ObjectKey(namespace, trigger.secretReferenceOrEmpty().name()))
                .map(secret -> secret.json().object("data").string("WebHookSecretKey"))
                .orElse(""));
  }

  private static JsonObject body(Exchange exchange) throws IOException {
    byte[] body =
        exchange
            .body(LONGEST_BODY)
            .orElseThrow(() -> ApiException.tooLarge("a webhook's body may have 5 MiB at most"));
    try {
      if (body.length == 0) {
        return JsonObject.EMPTY;
      }
      if (exchange.header("Content-Type").contains("yaml")) {
        return YamlReader.readAll(body, _ -> {}).stream().findFirst().orElse(JsonObject.EMPTY)
                instanceof JsonObject object
            ? object
            : JsonObject.EMPTY;
      }
      return JsonReader.readObject(body);
    } catch (MalformedException e) {
      throw ApiException.badRequest("the webhook's body must be JSON: " + e.getMessage());
    }
  }
}
