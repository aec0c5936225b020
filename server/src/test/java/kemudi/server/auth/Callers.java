package kemudi.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.api.authorization.SubjectAccessReview;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.api.rbac.RoleRef;
import kemudi.model.api.rbac.Subject;
import kemudi.model.client.ApiException;
import kemudi.model.http.HttpCaller;
import kemudi.model.object.ObjectKey;
import kemudi.server.TestServer;

/// What the tests of access share.
public final class Callers {
  private Callers() {}

  /// "" if an action succeeds, and otherwise the code and message of its refusal.
  public static String refusal(Runnable action) {
    try {
      action.run();
      return "";
    } catch (ApiException e) {
      return e.code() + " " + e.getMessage();
    }
  }

  /// Asks as a SubjectAccessReview. The resource reads like `deployments.apps/scale`.
  public static boolean may(
      TestServer server, User user, String verb, String resource, String namespace, String name) {
    String[] parts = (resource + "/").split("/", -1);
    String[] type = (parts[0] + (parts[0].contains(".") ? "" : ".")).split("\\.", 2);
    ResourceAttributes attributes =
        ResourceAttributes.EMPTY
            .withVerb(verb)
            .withResource(type[0])
            .withGroup(type[1])
            .withSubresource(parts[1])
            .withNamespace(namespace)
            .withName(name);
    return server
        .client()
        .create(
            SubjectAccessReview.EMPTY.editSpec(
                spec ->
                    spec.withUser(user.name())
                        .withGroups(user.groups())
                        .withResourceAttributes(attributes)))
        .status()
        .allowed();
  }

  /// Binds a ClusterRole to a user in `default`.
  public static RoleBinding binding(String role, String user) {
    return RoleBinding.TYPE
        .named(new ObjectKey("default", role + "-" + user))
        .withRoleRef(RoleRef.EMPTY.withKind("ClusterRole").withName(role))
        .addToSubjects(Subject.EMPTY.withKind("User").withName(user));
  }

  /// Gives a user rules, written as a YAML list, in the whole cluster.
  public static void grant(TestServer server, String user, String rules) {
    server.create(ClusterRole.TYPE, "{metadata: {name: '%s'}, rules: %s}".formatted(user, rules));
    server.create(
        ClusterRoleBinding.TYPE,
        "{metadata: {name: '%s'}, roleRef: {kind: ClusterRole, name: '%<s'}, subjects: [{kind: User, name: '%<s'}]}"
            .formatted(user));
  }

  /// Sends a request without a certificate, with headers given as names and values in turn.
  public static TestServer.Answer call(
      TestServer server, String method, String path, String body, String... headers) {
    Map<String, String> all = new HashMap<>(Map.of("Content-Type", "application/json"));
    for (int i = 0; i < headers.length; i += 2) {
      all.put(headers[i], headers[i + 1]);
    }
    try (HttpCaller caller =
        new HttpCaller(
            server.context().vertx(), HttpCaller.trusting(server.context().authority().pem()))) {
      HttpCaller.Reply reply =
          caller.call(
              HttpMethod.valueOf(method),
              URI.create(server.url() + path),
              all,
              body == null ? null : body.getBytes(UTF_8),
              Duration.ofSeconds(60));
      return new TestServer.Answer(
          reply.status(),
          List.of(),
          reply.header("Content-Type"),
          new String(reply.body().readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
