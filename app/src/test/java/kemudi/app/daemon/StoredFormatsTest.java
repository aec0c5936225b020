package kemudi.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import kemudi.app.backup.BackupReader;
import kemudi.app.backup.Restore;
import kemudi.app.backup.StoreOrigin;
import kemudi.app.machine.Config;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Request;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.Service;
import kemudi.model.client.Client;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.http.EventLoops;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;
import kemudi.node.registry.store.DiskStore;
import kemudi.node.registry.store.Limits;
import kemudi.server.ControlPlane;
import kemudi.server.auth.User;
import kemudi.server.context.ServerConfig;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Opens what earlier releases wrote. The files in `formats` are of real clusters with throwaway
/// keys, and are never made anew: a new format adds one. Nothing here checks a certificate, so they
/// do not expire.
class StoredFormatsTest {
  private static final ObjectKey KEPT = new ObjectKey("default", "kept");

  @TempDir Path folder;

  private Layout layout() {
    return Layout.under(folder);
  }

  private Path fixture(String name) throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/formats/" + name)) {
      return Files.write(folder.resolve(name), in.readAllBytes());
    }
  }

  private void unpack(String name) throws IOException {
    Files.createDirectories(layout().data());
    Program.of("tar", "xf", fixture(name).toString(), "-C", layout().data().toString()).output();
  }

  @ParameterizedTest
  @ValueSource(strings = {"data-1.tar.gz", "data-2.tar.gz"})
  void aDataFolderOpens(String name) throws IOException {
    unpack(name);
    Machine machine = new MachineFiles(layout()).find().orElseThrow();
    assertThat(machine.name()).isEqualTo("first");
    assertOpens(machine);
  }

  @ParameterizedTest
  @ValueSource(strings = {"backup-1.tar.gz", "backup-1.age"})
  void aBackupIsRestored(String name) throws IOException {
    new Restore(new BackupReader(fixture(name), () -> "format one"))
        .into(layout().data(), Instant.now());
    assertOpens(
        new MachineFiles(layout())
            .plan(
                new Request(
                    true, Optional.of("second"), Optional.empty(), Optional.empty(), Config.NONE)));
  }

  private void assertOpens(Machine machine) throws IOException {
    StoreOrigin origin = StoreOrigin.establish(machine);
    try (Lifecycle parts = new Lifecycle()) {
      ManualTimers timers = new ManualTimers();
      ControlPlane plane =
          parts.own(
              new ControlPlane(
                  new ServerConfig(
                      layout(),
                      IpAddress.LOOPBACK,
                      IpAddress.LOOPBACK,
                      0,
                      List.of(),
                      machine.network()),
                  timers,
                  parts.own(new EventLoops()).vertx()));
      origin.fill(plane::restore);
      plane.start();
      Client client = plane.client(User.of("admin", User.MASTERS), "test");

      assertThat(client.get(ConfigMap.TYPE, KEPT).data())
          .containsEntry("greeting", "selamat pagi ☀");
      assertThat(client.find(ConfigMap.TYPE, new ObjectKey("default", "deleted"))).isEmpty();
      assertThat(client.get(Secret.TYPE, KEPT).json().object("data").string("word"))
          .isEqualTo("dGhyb3dhd2F5");
      assertThat(client.get(Deployment.TYPE, KEPT).spec().template().spec().containers())
          .hasSize(1);
      assertThat(
              client
                  .get(ResourceType.dynamic("example.com", "v1", "Boat", "boats", true), KEPT)
                  .json()
                  .integer("oars"))
          .isEqualTo(2);
      assertThatThrownBy(
              () ->
                  client.create(
                      ServerWithImages.object(
                          Service.TYPE,
                          "default",
                          "{metadata: {name: other}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30123}]}}")))
          .hasMessageContaining("already allocated");

      DiskStore images = new DiskStore(layout().data().resolve("registry"), Limits.DEFAULT, timers);
      images.open();
      RepositoryName hello = new RepositoryName("hello");
      Manifest manifest = images.manifest(hello, new Tag("1"));
      assertThat(manifest.blobs()).hasSize(2);
      for (Descriptor blob : manifest.blobs()) {
        assertThat(images.blobSize(hello, blob.digest())).isEqualTo(blob.size());
      }
    }
  }
}
