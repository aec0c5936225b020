package kemudi.server.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import kemudi.model.api.core.Namespace;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AuditLogTest {
  private static final String SECRETS = "/api/v1/namespaces/default/secrets";

  @AutoClose private final TestServer server = TestServer.api();

  private Path log(String name) {
    return server.context().config().layout().logs().resolve(name);
  }

  /// A line is written just after its reply.
  private List<JsonObject> events(String name, int count) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(
            () -> Files.readAllLines(log(name)).stream().map(JsonReader::readObject).toList(),
            all -> all.size() >= count);
  }

  private static String summary(JsonObject event) {
    return String.join(
        " ",
        event.object("user").string("username"),
        event.object("impersonatedUser").string("username"),
        event.string("verb"),
        event.object("objectRef").string("resource"),
        event.object("objectRef").string("name"),
        Long.toString(event.object("responseStatus").integer("code")));
  }

  @Test
  void writesAndRefusalsAreRecordedWithoutWhatTheyHeld() throws IOException {
    server.call("GET", SECRETS, null);
    server.call(
        "POST",
        "/apis/coordination.k8s.io/v1/namespaces/default/leases",
        "{\"metadata\":{\"name\":\"l\"}}");
    server.call(
        "POST",
        SECRETS + "?fieldManager=hunter2",
        "{\"metadata\":{\"name\":\"db\"},\"stringData\":{\"password\":\"hunter2\"}}");
    server.call("GET", SECRETS + "/db", null, "Impersonate-User", "eve");
    server.call("DELETE", SECRETS + "/db", null, "User-Agent", "x\",\"user\":\"y");

    assertThat(events("audit.log", 3))
        .map(AuditLogTest::summary)
        .containsExactlyInAnyOrder(
            "admin  create secrets db 201",
            "admin eve get secrets db 403",
            "admin  delete secrets db 200");
    assertThat(Files.readString(log("audit.log"))).doesNotContain("hunter2");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(log("audit.log"))))
        .isEqualTo("rw-------");
  }

  private void callAsStranger(Map<String, String> headers) throws IOException {
    try (HttpCaller stranger =
        new HttpCaller(
            server.context().vertx(), HttpCaller.trusting(server.context().authority().pem()))) {
      stranger
          .call(HttpMethod.GET, server.url().resolve(SECRETS), headers, null, Duration.ofMinutes(1))
          .body()
          .close();
    }
  }

  @Test
  void aSessionThroughANodesProxyIsRecordedAsItBegins() throws IOException {
    try (HttpCaller admin =
        new HttpCaller(
            server.context().vertx(),
            HttpCaller.trusting(server.context().authority().pem())
                .setKeyCertOptions(
                    Tls.keys(server.context().authority().client(Subject.of("root", User.MASTERS))))
                .setProtocolVersion(HttpVersion.HTTP_1_1)
                .setUseAlpn(false))) {
      admin
          .call(
              HttpMethod.GET,
              server.url().resolve("/api/v1/nodes/absent/proxy/exec"),
              Map.of("Connection", "Upgrade", "Upgrade", "websocket"),
              null,
              Duration.ofMinutes(1))
          .body()
          .close();
    }
    assertThat(events("audit.log", 2))
        .map(event -> event.string("stage"))
        .containsExactly("RequestReceived", "ResponseComplete");
  }

  @Test
  void aCustomResourceIsNoRoutineWhateverItsName() {
    server.call("DELETE", "/apis/example.com/v1/leases/car", null);
    assertThat(events("audit.log", 1))
        .map(AuditLogTest::summary)
        .containsExactly("admin  delete leases car 404");
  }

  @Test
  void strangersHaveAFileOfTheirOwn() throws IOException {
    callAsStranger(Map.of("Authorization", "Bearer hunter2"));
    callAsStranger(Map.of("Impersonate-User", "eve"));
    assertThat(events("audit-strangers.log", 2))
        .map(AuditLogTest::summary)
        .containsExactlyInAnyOrder(
            "system:anonymous  list secrets  401",
            "system:anonymous system:anonymous list secrets  403");
    assertThat(Files.readString(log("audit-strangers.log"))).doesNotContain("hunter2");
    assertThat(log("audit.log")).doesNotExist();
  }

  @Test
  void admissionAddsWhatItWasAskedToAudit() {
    server.create(
        Namespace.TYPE,
        "metadata: {name: watched, labels: {pod-security.kubernetes.io/audit: baseline}}");
    server.call(
        "POST",
        "/api/v1/namespaces/watched/podtemplates",
        "{\"metadata\":{\"name\":\"t\"},\"template\":{\"spec\":{\"hostPID\":true,\"containers\":[{\"name\":\"a\",\"image\":\"x\"}]}}}");
    assertThat(
            events("audit.log", 1)
                .getFirst()
                .object("annotations")
                .string("pod-security.kubernetes.io/audit-violations"))
        .isEqualTo("would violate PodSecurity \"baseline:latest\": host namespaces (hostPID=true)");
  }
}
