package kemudi.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// The stock Java client, on which most Java operators stand.
class Fabric8Test {
  @AutoClose private static final TestServer SERVER = TestServer.api();
  @AutoClose private final KubernetesClient client = connect();

  private static KubernetesClient connect() {
    Identity admin = SERVER.context().authority().client(Subject.of("admin", User.MASTERS));
    Config config =
        Config.fromKubeconfig(
            """
            current-context: c
            contexts: [{name: c, context: {cluster: c, user: u, namespace: default}}]
            clusters: [{name: c, cluster: {server: "%s", certificate-authority-data: %s}}]
            users: [{name: u, user: {client-certificate-data: %s, client-key-data: %s}}]
            """
                .formatted(
                    SERVER.url(),
                    base64(admin.authority()),
                    base64(admin.certificate()),
                    base64(admin.key())));
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  private static String base64(String pem) {
    return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
  }

  private static ConfigMap map(String name, String value) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(name)
        .addToLabels("test", name)
        .endMetadata()
        .addToData("key", value)
        .build();
  }

  @Test
  void anInformerHearsOfEveryChange() {
    List<String> heard = new CopyOnWriteArrayList<>();
    client.resource(map("informed", "1")).create();
    ResourceEventHandler<ConfigMap> handler =
        new ResourceEventHandler<>() {
          @Override
          public void onAdd(ConfigMap added) {
            heard.add("add " + added.getData());
          }

          @Override
          public void onUpdate(ConfigMap old, ConfigMap updated) {
            heard.add("update " + updated.getData());
          }

          @Override
          public void onDelete(ConfigMap deleted, boolean missed) {
            heard.add("delete " + deleted.getData() + (missed ? " by relist" : ""));
          }
        };
    try (var _ = client.configMaps().withLabel("test", "informed").inform(handler)) {
      client
          .configMaps()
          .withName("informed")
          .edit(old -> new ConfigMapBuilder(old).addToData("key", "2").build());
      client.configMaps().withName("informed").delete();
      await()
          .untilAsserted(
              () ->
                  assertThat(heard)
                      .containsExactly("add {key=1}", "update {key=2}", "delete {key=2}"));
    }
  }

  @Test
  void applyConflictsUntilItIsForced() {
    client.resource(map("applied", "1")).fieldManager("one").serverSideApply();
    assertThatThrownBy(
            () -> client.resource(map("applied", "2")).fieldManager("two").serverSideApply())
        .isInstanceOfSatisfying(
            KubernetesClientException.class, e -> assertThat(e.getCode()).isEqualTo(409));
    assertThat(
            client
                .resource(map("applied", "2"))
                .fieldManager("two")
                .forceConflicts()
                .serverSideApply()
                .getData())
        .containsEntry("key", "2");
  }

  @Test
  void theLeaseGoesToTheNextCandidateWhenItsHolderLeaves() {
    List<String> leaders = new CopyOnWriteArrayList<>();
    List<String> seenBySecond = new CopyOnWriteArrayList<>();
    CompletableFuture<?> first = campaign("first", leaders, _ -> {});
    await().until(() -> leaders.contains("first"));
    CompletableFuture<?> second = campaign("second", leaders, seenBySecond::add);
    await().until(() -> seenBySecond.contains("first"));
    assertThat(leaders).containsExactly("first");

    first.cancel(true);
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(() -> assertThat(leaders).containsExactly("first", "second"));
    second.cancel(true);
  }

  private CompletableFuture<?> campaign(
      String name, List<String> leaders, Consumer<String> onNewLeader) {
    return client
        .leaderElector()
        .withConfig(
            new LeaderElectionConfigBuilder()
                .withName(name)
                .withLock(new LeaseLock("default", "leader", name))
                .withLeaseDuration(Duration.ofSeconds(30))
                .withRenewDeadline(Duration.ofSeconds(20))
                .withRetryPeriod(Duration.ofMillis(100))
                .withReleaseOnCancel(true)
                .withLeaderCallbacks(
                    new LeaderCallbacks(() -> leaders.add(name), () -> {}, onNewLeader))
                .build())
        .build()
        .start();
  }
}
