package kemudi.app.deploy;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.client.PatchType;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildingTest {
  @AutoClose private final TestServer server = TestServer.whole();

  @Test
  void anUploadThatWaitsForAQuotaSaysSo(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("Dockerfile"), "FROM scratch\n");
    ResourceQuota quota =
        server.create(
            ResourceQuota.TYPE,
            "{metadata: {name: full, namespace: default}, spec: {hard: {pods: '0'}}}");
    eventually(
        () ->
            assertThat(server.client().get(ResourceQuota.TYPE, quota.key()).status().used())
                .isNotEmpty());
    List<String> said = new CopyOnWriteArrayList<>();
    Building building =
        new Building(
            server.remote(Subject.of("ana", User.MASTERS)),
            new App(new ObjectKey("default", "shop")),
            said::add);
    FutureTask<String> deploying =
        new FutureTask<>(() -> building.fromFolder(folder, Optional.empty()));
    Thread.ofVirtual().start(deploying);

    eventually(
        () -> assertThat(said).anyMatch(line -> line.matches("Waiting: .*exceeded quota: full.*")));
    server
        .client()
        .patch(
            Build.TYPE,
            new ObjectKey("default", "shop-1"),
            PatchType.MERGE,
            JsonObject.of("status", JsonObject.EMPTY.with("cancelled", true)));
    assertThatThrownBy(() -> deploying.get(1, TimeUnit.MINUTES)).hasMessageContaining("Cancelled");
    assertThat(said).doesNotHaveDuplicates();
  }
}
