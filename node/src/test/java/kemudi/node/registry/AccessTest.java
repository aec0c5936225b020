package kemudi.node.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import kemudi.model.http.HttpCaller;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Manifest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
  private static RunningRegistry running;

  @BeforeAll
  static void start(@TempDir Path root) {
    running = new RunningRegistry(root);
    running.pushImage("late/web", "1");
    running.cluster.namespaces.addAll(List.of("team", "other", "friend", "late"));
    running.cluster.grants.addAll(
        List.of(
            "dev get team",
            "dev update team",
            "reader get team",
            "rival get other",
            "rival update other",
            "dev update late",
            "system:serviceaccount:friend:default get team"));
    List.of("team/web", "busybox", "team", "docker.io/library/nginx")
        .forEach(name -> running.pushImage(name, "1"));
  }

  @AfterAll
  static void stop() {
    running.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''     | GET /v2/                           | 401
      ''     | GET /v2/busybox/manifests/1        | 200
      ''     | GET /v2/late/web/manifests/1       | 200
      ''     | GET /v2/team/web/manifests/1       | 401
      ''     | GET /v2/team/absent/tags/list      | 401
      ''     | POST /v2/busybox/blobs/uploads/    | 401
      ''     | DELETE /v2/busybox/manifests/1     | 401
      ''     | POST /v2/_kemudi/gc                | 401
      dev    | GET /v2/                           | 200
      dev    | GET /v2/busybox/manifests/1        | 200
      dev    | POST /v2/team/new/blobs/uploads/   | 202
      dev    | POST /v2/team/blobs/uploads/       | 403
      dev    | POST /v2/late/web/blobs/uploads/   | 403
      dev    | POST /v2/other/web/blobs/uploads/  | 403
      dev    | POST /v2/nowhere/x/blobs/uploads/  | 403
      dev    | POST /v2/_kemudi/gc                | 403
      reader | GET /v2/team/web/manifests/1       | 200
      reader | PUT /v2/team/web/manifests/1       | 403
      reader | DELETE /v2/team/web/manifests/1    | 403
      rival  | GET /v2/team/web/manifests/1       | 403
      rival  | GET /v2/team/web/tags/list         | 403
      admin  | POST /v2/_kemudi/gc                | 200
      """)
  void decisions(String user, String line, int status) {
    assertThat(running.callAs(user, line, "").status()).isEqualTo(status);
  }

  @Test
  void theCatalogShowsWhatTheCallerMayPull() {
    assertThat(running.callAs("", "GET /v2/_catalog", "").json().array("repositories").strings())
        .containsExactly("busybox", "docker.io/library/nginx", "late/web", "team");
    assertThat(
            running.callAs("reader", "GET /v2/_catalog", "").json().array("repositories").strings())
        .contains("team/web");
  }

  @Test
  void knowingADigestGivesNoAccessToAnotherNamespacesBlob() {
    Descriptor secret = running.pushBlob("team/web", "secret");
    String manifest = new String(Manifest.ofImage(secret, List.of()).bytes(), UTF_8);

    assertThat(running.callAs("rival", "GET /v2/team/web/blobs/" + secret.digest(), "").status())
        .isEqualTo(403);
    assertThat(
            running.callAs("rival", "GET /v2/team/web/referrers/" + secret.digest(), "").status())
        .isEqualTo(403);
    assertThat(
            running
                .callAs(
                    "rival",
                    "POST /v2/other/x/blobs/uploads/?from=team/web&mount=" + secret.digest(),
                    "")
                .status())
        .isEqualTo(202);
    assertThat(running.callAs("rival", "GET /v2/other/x/blobs/" + secret.digest(), "").status())
        .isEqualTo(404);
    assertThat(running.callAs("rival", "PUT /v2/other/x/manifests/1", manifest).outcome())
        .isEqualTo("400 MANIFEST_BLOB_UNKNOWN");
  }

  @ParameterizedTest
  @CsvSource({"'', busybox, 200", "'', team/web, 401", "dev, team/web, 200"})
  void theChallengeLeadsToATokenWithOrWithoutALogin(String user, String repository, int status) {
    String realm =
        running
            .callAs("", "GET /v2/", "")
            .header("WWW-Authenticate")
            .replaceFirst("Bearer realm=\"(.*?)\".*", "$1");
    String bearer = "Bearer " + running.callAs(user, "GET " + realm, "").json().string("token");

    assertThat(running.callAs("", "GET /v2/", "", "Authorization", bearer).status()).isEqualTo(200);
    assertThat(
            running
                .callAs("", "GET /v2/" + repository + "/manifests/1", "", "Authorization", bearer)
                .status())
        .isEqualTo(status);
  }

  @Test
  void aRevokedTokenStopsWorkingWithinTenSeconds() {
    assertThat(running.callAs("leaver", "GET /v2/", "").status()).isEqualTo(200);
    running.cluster.revoked.add("leaver-token");
    running.timers.advance(Duration.ofSeconds(10));
    assertThat(running.callAs("leaver", "GET /v2/token", "").outcome())
        .isEqualTo("401 UNAUTHORIZED");
  }

  @Test
  void withTheServerAwayNothingIsGrantedButWhatNeedsNoReview() {
    running.cluster.away = true;
    try {
      assertThat(running.callAs("newcomer", "GET /v2/", "").outcome()).isEqualTo("503 UNAVAILABLE");
      assertThat(running.callAs("", "GET /v2/busybox/manifests/1", "").status()).isEqualTo(200);
      assertThat(running.registry.refusal("team", "localhost:5000/team/web:1")).isEmpty();
      assertThat(running.registry.refusal("other", "localhost:5000/team/web:1"))
          .get()
          .asString()
          .startsWith("cannot tell");
    } finally {
      running.cluster.away = false;
    }
  }

  @Test
  void theSamePortSpeaksTls() throws IOException {
    URI url = URI.create("https://localhost:" + running.origin().getPort() + "/v2/");
    try (var caller =
        new HttpCaller(
            running.loops.vertx(),
            HttpCaller.trusting(running.serving.authority())
                .setProtocolVersion(HttpVersion.HTTP_1_1))) {
      var reply = caller.call(HttpMethod.GET, url, Map.of(), null, Duration.ofSeconds(30));
      assertThat(reply.header("WWW-Authenticate")).startsWith("Bearer realm=\"" + url + "token\"");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      team   | localhost:5000/team/web:1                     | false
      friend | localhost:5000/team/web:1                     | false
      other  | localhost:5000/busybox                        | false
      other  | localhost:5000/late/web:1                     | false
      other  | team/web:1                                    | false
      other  | elsewhere:5000/team/web:1                     | false
      other  | Not An Image                                  | false
      other  | localhost:5000/team/web:1                     | true
      other  | localhost:5000/team/deleted:1                 | true
      other  | localhost:5000/team/web@sha384:00             | true
      other  | a:5000/team/web                               | true
      other  | 192.0.2.1:5000/team/web                       | true
      other  | docker-registry.default.svc:5000/team/web:1   | true
      """)
  void podsUseTheirOwnSharedAndGrantedImages(String namespace, String image, boolean refused) {
    assertThat(running.registry.refusal(namespace, image).isPresent()).isEqualTo(refused);
  }
}
