package kemudi.node.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Pattern;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeAddress;
import kemudi.model.api.core.Pod;
import kemudi.model.client.WatchEvent;
import kemudi.model.host.SafeFiles;
import kemudi.node.registry.api.SecretDoor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorsTest {
  @AutoClose private RunningRegistry running;

  @BeforeEach
  void start(@TempDir Path root) {
    running = new RunningRegistry(root);
  }

  private Path hostsFile(String host) {
    return Registry.hostsFolder(running.layout).resolve(host).resolve("hosts.toml");
  }

  private String find(String host, String pattern) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(hostsFile(host)))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  private String mirror(String host) throws IOException {
    return find(host, "\\[host\\.\"(.*)\"]");
  }

  private int callAsRuntime(String host, String method, String path) throws IOException {
    return running
        .callAs(
            "",
            method + " " + mirror(host) + path,
            "",
            SecretDoor.HEADER,
            find(host, SecretDoor.HEADER + " = \"(.*)\""))
        .status();
  }

  @Test
  void thePrivatePortServesPullsToWhoeverCanReadTheSecret() throws IOException {
    running.cluster.namespaces.add("team");
    running.pushImage("team/web", "1");
    running.restart();
    running.cluster.away = true;

    assertThat(callAsRuntime("localhost:5000", "GET", "/v2/team/web/manifests/1")).isEqualTo(200);
    assertThat(callAsRuntime("a:5000", "GET", "/v2/team/absent/manifests/1")).isEqualTo(404);
    assertThat(callAsRuntime("a:5000", "DELETE", "/v2/team/web/manifests/1")).isEqualTo(401);
    assertThat(running.call("GET " + mirror("a:5000") + "/v2/team/web/manifests/1").status())
        .isEqualTo(403);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(hostsFile("a:5000"))))
        .isEqualTo("rw-------");
  }

  @Test
  void anOutsideRegistryIsMirroredIfAnImageOfItIsHeld() throws IOException {
    SafeFiles.write(hostsFile("own.example"), "server = \"https://own.example\"\n");
    running.pushImage("hub.example__8443/library/nginx", "1.27");
    assertThat(running.registry.refusal("any", "hub.example:8443/library/nginx:1.27")).isEmpty();
    assertThat(
            callAsRuntime(
                "hub.example:8443", "HEAD", "/library/nginx/manifests/1.27?ns=hub.example:8443"))
        .isEqualTo(200);

    running.restart();
    assertThat(running.registry.refusal("any", "hub.example:8443/other")).isEmpty();
    assertThat(hostsFile("hub.example:8443")).doesNotExist();
    assertThat(hostsFile("own.example")).exists();
  }

  @Test
  void everyNodesNameAndAddressMeansTheRegistry() {
    Node peer =
        Node.EMPTY
            .editMetadata(meta -> meta.withName("b"))
            .editStatus(
                status ->
                    status
                        .addToAddresses(NodeAddress.EMPTY.withAddress("192.0.2.2"))
                        .addToAddresses(NodeAddress.EMPTY.withAddress("../x")));
    running.cluster.announce(WatchEvent.Type.ADDED, peer);
    await()
        .until(
            () -> Files.exists(hostsFile("b:5000")) && Files.exists(hostsFile("192.0.2.2:5000")));
    assertThat(hostsFile("../x:5000")).doesNotExist();

    running.cluster.announce(WatchEvent.Type.DELETED, peer);
    await().until(() -> !Files.exists(hostsFile("b:5000")));
  }

  @Test
  void aPodThatAsksForThePortGetsItAndOnlyThePullsThatNameLocalhost() throws IOException {
    running.pushImage("web", "1");
    Pod proxy =
        Pod.EMPTY
            .editMetadata(meta -> meta.withNamespace("kube-system").withName("proxy"))
            .editSpec(
                spec ->
                    spec.addToContainers(
                        Container.EMPTY.addToPorts(ContainerPort.EMPTY.withHostPort(5000))));

    running.cluster.announce(WatchEvent.Type.ADDED, proxy);
    await()
        .until(
            () ->
                running.registry.port().isEmpty()
                    && mirror("localhost:5000").equals("http://localhost:5000"));
    assertThat(callAsRuntime("docker-registry.default.svc:5000", "GET", "/v2/web/manifests/1"))
        .isEqualTo(200);

    running.cluster.announce(WatchEvent.Type.DELETED, proxy);
    await()
        .until(
            () ->
                running.registry.port().isPresent()
                    && mirror("localhost:5000").equals(mirror("a:5000")));
  }
}
