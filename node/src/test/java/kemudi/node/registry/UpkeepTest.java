package kemudi.node.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.http.HttpCaller;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.model.settings.CertificateFiles;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What settings and the life of namespaces do to the registry.
class UpkeepTest {
  @AutoClose private RunningRegistry running;

  @BeforeEach
  void start(@TempDir Path root) {
    running = new RunningRegistry(root);
    running.cluster.namespaces.add("team");
  }

  private void set(Map<String, String> values) {
    running.cluster.settings = values;
    running.restart();
  }

  private Path hostsFile(String host) {
    return Registry.hostsFolder(running.layout).resolve(host).resolve("hosts.toml");
  }

  @Test
  void aLaterNamespaceOfTheSameNameGetsNoImageNotEvenACachedOne() {
    Manifest old = running.pushImage("team/web", "1");
    assertThat(running.registry.refusal("team", "localhost:5000/team/web:1")).isEmpty();
    running.restart();
    running.cluster.uids.put("team", "second");

    assertThat(running.registry.refusal("team", "a:5000/team/web:1")).isEmpty();
    assertThat(running.evicted).containsExactly("localhost:5000/team/web:1");
    assertThat(running.call("GET /v2/_catalog").body()).doesNotContain("team");
    running.pushImage("team/web", "2");
    assertThat(running.call("GET /v2/team/web/tags/list").json().array("tags").strings())
        .containsExactly("2");
    assertThat(running.call("GET /v2/team/web/blobs/" + old.blobs().getLast().digest()).status())
        .isEqualTo(404);
  }

  @Test
  void whatWasAllowedStaysSoWithTheServerAway() {
    running.pushImage("team/web", "1");
    running.cluster.grants.add("system:serviceaccount:friend:default get team");
    assertThat(running.registry.refusal("friend", "localhost:5000/team/web:1")).isEmpty();
    running.restart();
    running.cluster.away = true;
    assertThat(running.registry.refusal("friend", "localhost:5000/team/web:1")).isEmpty();
    assertThat(running.registry.refusal("other", "localhost:5000/team/web:1")).isPresent();
  }

  @Test
  void theSizeLimitRefusesWhatDoesNotFit() {
    set(Map.of("registry-size-limit", "1k"));
    running.pushBlob("web", "a".repeat(600));
    String more = "b".repeat(600);
    var reply =
        running.call("POST /v2/web/blobs/uploads/?digest=" + Digest.of(more.getBytes(UTF_8)), more);
    assertThat(reply.outcome()).isEqualTo("413 DENIED");
    assertThat(reply.body()).contains("registry-size-limit");
    running.pushBlob("web", "c".repeat(400));
  }

  @Test
  void theLastTagsStayAndSoDoImagesInUse() throws IOException {
    set(Map.of("registry-keep-last", "2"));
    Map<String, Manifest> pushed = new HashMap<>();
    for (String tag : List.of("by-tag", "by-digest", "old", "newer", "last")) {
      pushed.put(tag, running.pushImage("web", tag));
      Files.setLastModifiedTime(
          running.layout.data().resolve("registry/repositories/web/tags/" + tag),
          FileTime.fromMillis(pushed.size() * 1000L));
    }
    for (String image :
        List.of("b:5000/web:by-tag", "localhost:5000/web@" + pushed.get("by-digest").digest())) {
      running.cluster.pods.add(
          Pod.EMPTY.editSpec(spec -> spec.addToContainers(Container.EMPTY.withImage(image))));
    }
    assertThat(running.client("admin").collectGarbage().manifests()).isEqualTo(1);
    assertThat(running.call("GET /v2/web/tags/list").json().array("tags").strings())
        .containsExactly("by-digest", "by-tag", "last", "newer");
  }

  @Test
  void switchedOffItLeavesThePortAndTheNamesToOthers() {
    running.pushImage("team/web", "1");
    set(Map.of("registry", "other"));
    await().until(() -> running.registry.port().isEmpty() && !Files.exists(hostsFile("a:5000")));
    assertThat(running.registry.refusal("other", "localhost:5000/team/web:1")).isEmpty();
  }

  @Test
  void theUsersCertificateServesTheNamesThatItCovers(@TempDir Path folder) throws IOException {
    Identity own =
        CertificateAuthority.create("own", InstantSource.system())
            .server(Subject.of("own"), List.of("localhost"));
    Files.writeString(folder.resolve("chain.pem"), own.certificate().replace("\n", "\r\n"));
    Files.writeString(folder.resolve("key.pem"), own.key());
    set(
        Map.of(
            "registry-certificate", folder.resolve("chain.pem") + "," + folder.resolve("key.pem")));

    await().ignoreExceptions().until(() -> ping("localhost", own.authority()) == 401);
    assertThat(ping("127.0.0.1", running.serving.authority())).isEqualTo(401);
  }

  @Test
  void aKeyThatIsNotTheCertificatesChangesNothing(@TempDir Path folder) throws IOException {
    Identity own =
        CertificateAuthority.create("own", InstantSource.system())
            .server(Subject.of("own"), List.of("own.example"));
    Certificates certificates = new Certificates(running.loops.vertx(), running.serving);
    certificates.follow(
        Optional.of(
            new CertificateFiles(
                Files.writeString(folder.resolve("chain.pem"), own.certificate()),
                Files.writeString(folder.resolve("key.pem"), running.serving.key()))));
    assertThat(certificates.forName("own.example")).isSameAs(certificates.forName("localhost"));
  }

  private int ping(String host, String authority) throws IOException {
    try (var caller =
        new HttpCaller(
            running.loops.vertx(),
            HttpCaller.trusting(authority)
                .setProtocolVersion(HttpVersion.HTTP_1_1)
                .setUseAlpn(false)
                .setForceSni(host.equals("localhost")))) {
      return caller
          .call(
              HttpMethod.GET,
              URI.create("https://" + host + ":" + running.origin().getPort() + "/v2/"),
              Map.of(),
              null,
              Duration.ofSeconds(30))
          .status();
    }
  }
}
