package kemudi.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import kemudi.model.api.authentication.BoundObjectReference;
import kemudi.model.api.authentication.TokenRequest;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.client.Query;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Subject;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tries every verb on everything that discovery lists, as four callers who should be able to do
/// little. `access.txt` has a row for all that any of them gets past RBAC and admission with, so a
/// new kind or subresource is tried without being named, and fails here if it is open.
class AccessTableTest {
  private static final List<String> VERBS =
      List.of("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection");

  @AutoClose private static final TestServer SERVER = TestServer.api();

  /// One resource or subresource. Its object is named `x`, and so is the node that has the pod.
  private record Served(String name, String collection, String subresource) {
    String target(String verb) {
      String object = collection + "/x" + (subresource.isEmpty() ? "" : "/" + subresource);
      return switch (verb) {
        case "list", "deletecollection" -> collection;
        case "watch" -> collection + "?watch=1";
        case "create" -> subresource.isEmpty() ? collection : object;
        default -> object;
      };
    }

    List<String> verbs() {
      return subresource.isEmpty() ? VERBS : List.of("get", "create", "update", "patch", "delete");
    }
  }

  @BeforeAll
  static void populate() {
    SERVER.create(Node.TYPE, "metadata: {name: x}");
    SERVER.create(Node.TYPE, "metadata: {name: other}");
    SERVER.create(Secret.TYPE, "metadata: {name: x}");
    SERVER.create(ServiceAccount.TYPE, "metadata: {name: x}");
    SERVER.create(
        Pod.TYPE,
        """
        metadata: {name: x}
        spec:
          nodeName: x
          serviceAccountName: x
          containers: [{name: c, image: busybox, envFrom: [{secretRef: {name: x}}]}]
        """);
    for (ClusterRole role : SERVER.client().list(ClusterRole.TYPE, Query.ALL).items()) {
      if (role.labels()
          .containsKey(
              "rbac.authorization.k8s.io/aggregate-to-view")) { // no controller gathers them here
        SERVER.create(
            RoleBinding.TYPE,
            """
        metadata: {name: "%1$s"}
        roleRef: {kind: ClusterRole, name: "%1$s"}
        subjects: [{kind: User, name: viewer}]
        """
                .formatted(role.name()));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"stranger", "pod", "viewer", "node"})
  void getsNoFurtherThanItsRows(String who) throws IOException {
    List<Served> all = served();
    assertThat(all).hasSizeGreaterThan(100);
    Map<String, Set<String>> open = new TreeMap<>();
    try (HttpCaller http = connection(who)) {
      Map<String, String> login =
          who.equals("pod") ? Map.of("Authorization", "Bearer " + podToken()) : Map.of();
      for (Served each : all) {
        List<String> verbs =
            each.verbs().parallelStream().filter(verb -> passes(http, login, each, verb)).toList();
        if (!verbs.isEmpty()) {
          open.computeIfAbsent(
                  each.name(), _ -> new TreeSet<>(Comparator.comparingInt(VERBS::indexOf)))
              .addAll(verbs);
        }
      }
    }
    assertThat(
            open.keySet().stream()
                .map(name -> who + " " + name + " " + String.join(",", open.get(name))))
        .containsExactlyInAnyOrderElementsOf(rows(who));
  }

  private static List<String> rows(String who) throws IOException {
    try (InputStream in = AccessTableTest.class.getResourceAsStream("access.txt")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(row -> row.replaceAll(" +", " "))
          .filter(row -> row.startsWith(who + " "))
          .toList();
    }
  }

  private static HttpCaller connection(String who) {
    CertificateAuthority authority = SERVER.plane().authority();
    Vertx vertx = SERVER.context().vertx();
    return switch (who) {
      case "viewer" -> HttpCaller.secure(vertx, authority.client(Subject.of("viewer")));
      case "node" ->
          HttpCaller.secure(
              vertx, authority.client(Subject.of("system:node:other", "system:nodes")));
      default -> new HttpCaller(vertx, HttpCaller.trusting(authority.pem()));
    };
  }

  private static String podToken() {
    BoundObjectReference pod =
        BoundObjectReference.EMPTY.withApiVersion("v1").withKind("Pod").withName("x");
    TokenRequest request = TokenRequest.EMPTY.editSpec(spec -> spec.withBoundObjectRef(pod));
    return new TokenRequest(
            SERVER
                .client()
                .create(ServiceAccount.TYPE, new ObjectKey("default", "x"), "token", request))
        .status()
        .token();
  }

  private static boolean passes(
      HttpCaller http, Map<String, String> login, Served served, String verb) {
    HttpMethod method =
        switch (verb) {
          case "create" -> HttpMethod.POST;
          case "update" -> HttpMethod.PUT;
          case "patch" -> HttpMethod.PATCH;
          case "delete", "deletecollection" -> HttpMethod.DELETE;
          default -> HttpMethod.GET;
        };
    Map<String, String> headers = new HashMap<>(login);
    headers.put(
        "Content-Type", verb.equals("patch") ? "application/merge-patch+json" : "application/json");
    byte[] body =
        List.of("create", "update", "patch").contains(verb)
            ? "{\"metadata\": {\"name\": \"x\"}}".getBytes(UTF_8)
            : null;
    try {
      HttpCaller.Reply reply =
          http.call(
              method,
              URI.create(SERVER.url() + served.target(verb)),
              headers,
              body,
              Duration.ofSeconds(60));
      reply.body().close();
      assertThat(reply.status()).as(verb + " " + served).isNotIn(401, 429);
      return reply.status() != 403;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// With the groups that only kubectl and oc are told of.
  private static List<Served> served() {
    List<String> roots = new ArrayList<>(List.of("/api/v1"));
    for (JsonObject group : discover("/apis").array("groups").objects()) {
      group
          .array("versions")
          .objects()
          .forEach(version -> roots.add("/apis/" + version.string("groupVersion")));
    }
    List<Served> all = new ArrayList<>();
    for (String root : roots) {
      for (JsonObject resource : discover(root).array("resources").objects()) {
        String[] parts = resource.string("name").split("/", 2);
        all.add(
            new Served(
                resource.string("name"),
                root + (resource.isTrue("namespaced") ? "/namespaces/default/" : "/") + parts[0],
                parts.length > 1 ? parts[1] : ""));
      }
    }
    return all;
  }

  private static JsonObject discover(String path) {
    return SERVER.call("GET", path, null, "User-Agent", "kubectl/v1.34.0").json();
  }
}
