package kemudi.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import kemudi.app.settings.SettingsDesk;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.openshift.image.ImageImportStatus;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.ImageStreamImage;
import kemudi.model.api.openshift.image.ImageStreamImport;
import kemudi.model.api.openshift.image.ImageStreamTag;
import kemudi.model.api.openshift.image.TagEvent;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;
import kemudi.server.auth.User;
import kemudi.server.images.TagHistory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageStreamsTest {
  private static ServerWithImages server;
  private static Client client;
  private final String team = server.newNamespace();

  @BeforeAll
  static void start(@TempDir Path folder) {
    server = new ServerWithImages(folder);
    client = server.client;
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private List<String> history(String stream, String tag) {
    return TagHistory.of(client.get(ImageStream.TYPE, new ObjectKey(team, stream)), tag)
        .items()
        .stream()
        .map(TagEvent::dockerImageReference)
        .toList();
  }

  private String here(String stream, String digest) {
    return "docker-registry.default.svc:5000/" + team + "/" + stream + "@" + digest;
  }

  private ImageStreamTag tag(String name, String from) {
    return ServerWithImages.object(
        ImageStreamTag.TYPE,
        team,
        "{metadata: {name: '%s'}, tag: {from: %s}}".formatted(name, from));
  }

  private ImageImportStatus imported(String image) {
    return client
        .create(
            ServerWithImages.object(
                ImageStreamImport.TYPE,
                team,
                """
        metadata: {name: copy}
        spec: {import: true, images: [{from: {kind: DockerImage, name: '%s'}, to: {name: latest}}]}"""
                    .formatted(image)))
        .status()
        .images()
        .getFirst();
  }

  @Test
  void aStreamFollowsPushesAndDeletes() throws IOException {
    String first = server.push(team + "/web", "latest");
    eventually(() -> assertThat(history("web", "latest")).containsExactly(here("web", first)));
    String second = server.push(team + "/web", "latest");
    eventually(
        () ->
            assertThat(history("web", "latest"))
                .containsExactly(here("web", second), here("web", first)));
    assertThat(
            client
                .get(ImageStream.TYPE, new ObjectKey(team, "web"))
                .status()
                .dockerImageRepository())
        .isEqualTo("docker-registry.default.svc:5000/" + team + "/web");
    assertThat(
            client
                .get(ImageStreamImage.TYPE, new ObjectKey(team, "web@" + first))
                .image()
                .dockerImageMetadata()
                .toString())
        .contains("\"Cmd\":[\"/run\"]");

    server.registry.delete(new RepositoryName(team + "/web"), Digest.parse(first));
    eventually(() -> assertThat(history("web", "latest")).containsExactly(here("web", second)));
    server.registry.delete(new RepositoryName(team + "/web"), new Tag("latest"));
    eventually(() -> assertThat(history("web", "latest")).isEmpty());
  }

  @Test
  void deletingAStreamDeletesItsRepository() throws IOException {
    server.push(team + "/web", "latest");
    ObjectKey key = new ObjectKey(team, "web");
    eventually(() -> client.delete(client.get(ImageStream.TYPE, key)));
    eventually(() -> assertThat(client.find(ImageStream.TYPE, key)).isEmpty());
    assertThat(server.registry.repositories()).doesNotContain(new RepositoryName(team + "/web"));
  }

  @Test
  void aTagOfAnotherStreamIsCopiedOnceAndOneOfItsOwnIsFollowed() throws IOException {
    String first = server.push(team + "/web", "latest");
    eventually(() -> assertThat(history("web", "latest")).hasSize(1));
    client.create(tag("prod:v1", "{kind: ImageStreamTag, name: 'web:latest'}"));
    client.create(tag("web:alias", "{kind: ImageStreamTag, name: latest}"));
    assertThat(
            server
                .registry
                .manifest(new RepositoryName(team + "/prod"), new Tag("v1"))
                .orElseThrow()
                .digest())
        .hasToString(first);

    String second = server.push(team + "/web", "latest");
    eventually(() -> assertThat(history("web", "alias")).startsWith(here("web", second)));
    assertThat(history("prod", "v1")).containsExactly(here("prod", first));

    client.delete(ImageStreamTag.TYPE, new ObjectKey(team, "web:alias"), DeleteOptions.EMPTY);
    assertThat(server.registry.tags(new RepositoryName(team + "/web")))
        .containsExactly(new Tag("latest"));
    eventually(
        () ->
            assertThat(client.list(ImageStreamTag.TYPE, Query.in(team)).items())
                .extracting(ImageStreamTag::name)
                .containsExactly("prod:v1", "web:latest"));
  }

  @Test
  void aSharedImageIsImportedAndAnotherNamespacesIsNot() throws IOException {
    String shared = server.push("base", "1");
    String other = server.newNamespace();
    server.push(other + "/private", "1");
    assertThat(imported("localhost:5000/" + other + "/private:1").status().message())
        .contains("may not pull from it");
    assertThat(history("copy", "latest")).isEmpty();
    assertThat(imported("localhost:5000/base:2").status().reason()).isEqualTo("NotFound");
    imported("localhost:5000/base:1");
    eventually(() -> assertThat(history("copy", "latest")).containsExactly(here("copy", shared)));
  }

  @Test
  void taggingFromAnotherNamespaceTakesTheRightToPullFromIt() {
    client.create(
        ServerWithImages.object(
            RoleBinding.TYPE,
            team,
            "{metadata: {name: ann}, roleRef: {kind: ClusterRole, name: edit}, subjects: [{kind: User, name: ann}]}"));
    Client ann = server.plane.client(User.of("ann"), "test");
    String from = "{kind: ImageStreamTag, namespace: default, name: 'private:1'}";
    assertThatThrownBy(() -> ann.create(tag("mine:1", from)))
        .hasMessageContaining("cannot get resource \"imagestreams/layers\"");
    assertThatThrownBy(
            () ->
                ann.create(
                    ServerWithImages.object(
                        ImageStream.TYPE,
                        team,
                        "{metadata: {name: mine}, spec: {tags: [{name: a, from: " + from + "}]}}")))
        .hasMessageContaining("cannot get resource \"imagestreams/layers\"");
  }

  @Test
  void anOutsideRegistryIsReadWithThePullSecretAndOnLoopbackOnlyIfASettingNamesIt()
      throws IOException {
    byte[] config = "{\"config\": {\"ExposedPorts\": {\"8080/tcp\": {}}}}".getBytes(UTF_8);
    Manifest manifest = Manifest.ofImage(Descriptor.of(MediaTypes.CONFIG, config), List.of());
    AtomicInteger requests = new AtomicInteger();
    HttpServer outside =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    String host = "127.0.0.1:" + outside.getAddress().getPort();
    outside.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          String path = exchange.getRequestURI().getPath();
          boolean login = path.equals("/token");
          byte[] body =
              login
                  ? "{\"token\": \"t\"}".getBytes(UTF_8)
                  : path.contains("/blobs/") ? config : manifest.bytes();
          boolean allowed =
              (login ? "Basic YTpi" : "Bearer t")
                  .equals(exchange.getRequestHeaders().getFirst("Authorization"));
          exchange
              .getResponseHeaders()
              .add("WWW-Authenticate", "Bearer realm=\"http://" + host + "/token\",service=\"s\"");
          exchange.sendResponseHeaders(allowed ? 200 : 401, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    outside.start();
    try {
      assertThat(imported(host + "/app:1").status().message()).contains("loopback or link-local");
      assertThat(requests).hasValue(0);

      new SettingsDesk(client).set("pull-plain-http", host);
      assertThat(imported(host + "/app:1").status().reason()).isEqualTo("Unauthorized");

      client.create(
          Secret.TYPE
              .named(new ObjectKey(team, "pull"))
              .withType("kubernetes.io/dockerconfigjson")
              .putInStringData(
                  ".dockerconfigjson",
                  "{\"auths\": {\"" + host + "\": {\"username\": \"a\", \"password\": \"b\"}}}"));
      assertThat(imported(host + "/app:1").image().dockerImageMetadata().toString())
          .contains("8080/tcp");
      assertThat(history("copy", "latest")).containsExactly(host + "/app@" + manifest.digest());
    } finally {
      outside.stop(0);
    }
  }

  @Test
  void aDeploymentWithTheAnnotationFollowsItsTag() throws IOException {
    Deployment web =
        client.create(
            ServerWithImages.object(
                Deployment.TYPE,
                team,
                """
        metadata:
          name: web
          annotations:
            image.openshift.io/triggers: '[{"from":{"kind":"ImageStreamTag","name":"web:latest"},"fieldPath":"spec.template.spec.containers[?(@.name==\\"app\\")].image"}]'
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: side, image: side}, {name: app, image: ' '}]}"""));
    for (int push = 0; push < 2; push++) {
      String digest = server.push(team + "/web", "latest");
      eventually(
          () ->
              assertThat(
                      client.get(Deployment.TYPE, web.key()).spec().template().spec().containers())
                  .extracting(Container::image)
                  .containsExactly("side", here("web", digest)));
    }
  }

  @Test
  void aPodMayNameAStreamThatAllowsIt() throws IOException {
    String digest = server.push(team + "/web", "1");
    Pod pod =
        ServerWithImages.object(
            Pod.TYPE,
            team,
            "{metadata: {generateName: p}, spec: {containers: [{name: a, image: 'web:1'}]}}");
    eventually(() -> assertThat(history("web", "1")).hasSize(1));
    eventually(
        () ->
            assertThat(client.create(pod).spec().containers().getFirst().image())
                .isEqualTo("web:1"));
    client.patch(
        ImageStream.TYPE,
        new ObjectKey(team, "web"),
        PatchType.MERGE,
        YamlReader.readObject("spec: {lookupPolicy: {local: true}}"));
    assertThat(client.create(pod).spec().containers().getFirst().image())
        .isEqualTo(here("web", digest));
  }
}
