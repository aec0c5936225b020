package kemudi.node.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.http.HttpListener;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Subject;
import kemudi.node.registry.access.Verdict;
import kemudi.node.registry.api.LoginDoor;
import kemudi.node.registry.depot.RemoteDepot;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.RepositoryName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A worker's port in front of a server's depot, with a stand-in for the API's port between them.
class RelayTest {
  @AutoClose private RunningRegistry server;
  private final Lifecycle parts = new Lifecycle();
  private volatile UserInfo relay =
      UserInfo.EMPTY.withUsername("system:node:b").addToGroups("system:nodes");
  private HttpListener api;
  private RemoteDepot depot;
  private String worker;

  @BeforeEach
  void start(@TempDir Path root) {
    server = new RunningRegistry(root);
    server.cluster.namespaces.add("team");
    CertificateAuthority authority = CertificateAuthority.create("test", InstantSource.system());
    api =
        parts.start(
            new HttpListener(
                "api",
                server.loops.vertx(),
                HttpListener.secure(
                    IpAddress.LOOPBACK,
                    0,
                    authority.server(Subject.of("api"), List.of("127.0.0.1"))),
                exchange -> server.depot.serveAtApi(exchange, relay)));
    var link =
        new RemoteDepot.Link(
            URI.create("https://127.0.0.1:" + api.port()), authority.client(Subject.of("b")));
    depot = parts.own(new RemoteDepot(server.loops.vertx(), () -> link));
    worker =
        "http://127.0.0.1:"
            + parts
                .start(
                    new HttpListener(
                        "worker",
                        server.loops.vertx(),
                        HttpListener.plain(IpAddress.LOOPBACK, 0),
                        depot.behind(new LoginDoor())))
                .port();
  }

  @AfterEach
  void stop() {
    parts.close();
  }

  @Test
  void blobsCrossInBothDirections() {
    String content = "0123456789".repeat(500_000);
    Digest digest = Digest.of(content.getBytes(UTF_8));
    String blob = "/v2/team/web/blobs/" + digest;
    String upload =
        server.call("POST " + worker + "/v2/team/web/blobs/uploads/").header("Location");
    assertThat(server.call("PUT " + worker + upload + "?digest=" + digest, content).outcome())
        .isEqualTo("201");

    assertThat(server.call("GET " + blob).body()).isEqualTo(content);
    assertThat(server.call("GET " + worker + blob).body()).isEqualTo(content);
    assertThat(server.call("HEAD " + worker + blob).header("Content-Length")).isEqualTo("5000000");
    assertThat(server.call("GET " + worker + blob, "", "Range", "bytes=2-4").body())
        .isEqualTo("234");
  }

  @Test
  void theServerDecidesAndTheChallengeLeadsBackToTheWorker() {
    server.pushImage("team/web", "1");
    server.pushImage("shared", "1");
    assertThat(server.callAs("", "GET " + worker + "/v2/_catalog", "").body())
        .isEqualTo("{\"repositories\":[\"shared\"]}");
    assertThat(server.callAs("", "GET " + worker + "/v2/", "").header("WWW-Authenticate"))
        .contains(worker + "/v2/token");
    assertThat(
            server
                .callAs(
                    "stranger",
                    "POST " + worker + "/v2/team/web/blobs/uploads/",
                    "x".repeat(3_000_000))
                .outcome())
        .isEqualTo("403 DENIED");
    assertThat(
            server
                .callAs(
                    "",
                    "GET " + worker + "/v2/team/web/manifests/1",
                    "",
                    "X-Kemudi-Entrance",
                    "RUNTIME")
                .status())
        .isEqualTo(401);
    assertThat(server.call("GET " + worker + "/api/v1/secrets").outcome())
        .isEqualTo("404 UNSUPPORTED");
    assertThat(
            server
                .callAs(
                    "",
                    "GET " + worker + "/v2/_kemudi/verdict?namespace=team&repository=team/web",
                    "")
                .outcome())
        .isEqualTo("404 UNSUPPORTED");
    assertThat(server.callAs("", "POST " + worker + "/v2/_kemudi/gc", "").status()).isEqualTo(401);
  }

  @Test
  void onlyANodeSpeaksForOthers() throws IOException {
    server.pushImage("team/web", "1");
    assertThat(depot.verdict("team", new RepositoryName("team/web")))
        .isEqualTo(new Verdict(Optional.empty(), "first", true));
    assertThat(depot.verdict("other", new RepositoryName("team/web")).refusal()).isPresent();

    relay = UserInfo.EMPTY.withUsername("stranger");
    assertThat(server.call("GET " + worker + "/v2/team/web/manifests/1").outcome())
        .isEqualTo("403 DENIED");
  }

  @Test
  void anAbsentServerIsNamed() {
    String address = "127.0.0.1:" + api.port();
    api.close();
    var reply = server.call("GET " + worker + "/v2/_catalog");
    assertThat(reply.outcome()).isEqualTo("503 UNAVAILABLE");
    assertThat(reply.body()).contains(address);
  }
}
