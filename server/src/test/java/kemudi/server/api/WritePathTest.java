package kemudi.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.coordination.Lease;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.NamespaceSpec;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WritePathTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();
  private static final String MAPS = "/api/v1/namespaces/default/configmaps";
  private static final String DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";

  private final Client client = SERVER.client();

  private static ConfigMap map(String name) {
    return ConfigMap.TYPE.named(new ObjectKey("default", name));
  }

  private static Deployment deployment(String name) {
    return SERVER.create(
        Deployment.TYPE,
        """
        metadata: {name: %s}
        spec:
          selector: {matchLabels: {a: b}}
          template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}
        status: {replicas: 9}
        """
            .formatted(name));
  }

  private static void assertRefused(Runnable request, int code, String reason) {
    assertThatThrownBy(request::run)
        .isInstanceOfSatisfying(
            ApiException.class,
            e -> assertThat(e.code() + " " + e.reason()).isEqualTo(code + " " + reason));
  }

  @Test
  void systemMetadataIsTheServers() {
    ConfigMap created =
        client.create(
            map("system")
                .editMetadata(
                    metadata ->
                        metadata
                            .withUid("mine")
                            .withCreationTimestamp(Instant.EPOCH)
                            .withDeletionTimestamp(Instant.EPOCH)));
    assertThat(UUID.fromString(created.uid()).version()).isEqualTo(4);
    assertThat(created.metadata().creationTimestamp()).isEqualTo(SERVER.timers().instant());
    assertThat(created.isDeleting()).isFalse();
    assertRefused(() -> client.create(map("system")), 409, "AlreadyExists");
  }

  @Test
  void aGeneratedNameFitsALabel() {
    ConfigMap created =
        client.create(map("").editMetadata(metadata -> metadata.withGenerateName("x".repeat(70))));
    assertThat(created.name()).matches("x{58}[a-z0-9]{5}");
  }

  @Test
  void everyMistakeIsReportedAtOnce() {
    JsonObject status =
        SERVER
            .call(
                "POST",
                MAPS,
                "{\"metadata\":{\"name\":\"Bad\",\"labels\":{\"a\":\"b c\"}},\"data\":{\"..\":\"\"}}")
            .json();
    assertThat(status.integer("code")).isEqualTo(422);
    assertThat(status.object("details").array("causes").objects())
        .map(cause -> cause.string("field"))
        .containsExactly("metadata.name", "metadata.labels", "data[..]");
  }

  @Test
  void aWriteThatChangesNothingGetsNoRevision() {
    ConfigMap created = client.create(map("same").putInData("a", "1"));
    SERVER.timers().advance(Duration.ofSeconds(5));
    assertThat(client.update(created)).isEqualTo(created);
    assertThat(
            client.patch(
                ConfigMap.TYPE,
                created.key(),
                PatchType.MERGE,
                JsonObject.of("data", JsonObject.of("a", "1"))))
        .isEqualTo(created);
  }

  @Test
  void aStaleVersionOrAnotherUidConflicts() {
    ConfigMap first = client.create(map("stale"));
    ConfigMap second = client.update(first.putInData("a", "1"));
    assertRefused(() -> client.update(first.putInData("a", "2")), 409, "Conflict");
    assertRefused(
        () -> client.update(second.editMetadata(metadata -> metadata.withUid("other"))),
        409,
        "Conflict");
    assertRefused(
        () -> client.delete(second.editMetadata(metadata -> metadata.withUid("other"))),
        409,
        "Conflict");
    assertThat(client.update(map("stale").putInData("a", "3")).uid()).isEqualTo(first.uid());
  }

  @Test
  void aLeaseIsCreatedByPutButNeverOverwrittenBlindly() {
    Lease lease = Lease.TYPE.named(new ObjectKey("default", "leader"));
    assertThat(client.update(lease).uid()).isNotEmpty();
    assertRefused(() -> client.update(lease), 422, "Invalid");
    assertRefused(() -> client.update(map("missing")), 404, "NotFound");
  }

  @Test
  void concurrentPatchesAreAllKept() {
    ObjectKey key = client.create(map("busy")).key();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      IntStream.range(0, 30)
          .forEach(
              i ->
                  threads.execute(
                      () ->
                          client.patch(
                              ConfigMap.TYPE,
                              key,
                              PatchType.MERGE,
                              JsonObject.of("data", JsonObject.of("k" + i, "")))));
    }
    assertThat(client.get(ConfigMap.TYPE, key).data()).hasSize(30);
  }

  @Test
  void statusIsASeparateDoorAndOnlyTheSpecMakesAGeneration() {
    Deployment created = deployment("doors");
    assertThat(List.of(created.status().replicas(), (int) created.metadata().generation()))
        .containsExactly(0, 1);

    Deployment observed =
        client.updateStatus(
            created
                .editSpec(spec -> spec.withReplicas(5))
                .editStatus(status -> status.withReplicas(2)));
    assertThat(
            List.of(
                observed.spec().replicas(),
                observed.status().replicas(),
                (int) observed.metadata().generation()))
        .containsExactly(1, 2, 1);

    Deployment edited =
        client.update(
            observed
                .editSpec(spec -> spec.withReplicas(0))
                .editStatus(status -> status.withReplicas(7)));
    assertThat(
            List.of(
                edited.spec().replicas(),
                edited.status().replicas(),
                (int) edited.metadata().generation()))
        .containsExactly(0, 2, 2);
  }

  @Test
  void scaleChangesTheReplicasAlone() {
    Deployment created = deployment("scaled");
    JsonObject scale =
        SERVER
            .call(
                "PATCH",
                DEPLOYMENTS + "/scaled/scale",
                "{\"spec\":{\"replicas\":4}}",
                "Content-Type",
                PatchType.MERGE.contentType())
            .json();
    assertThat(
            List.of(
                scale.string("kind"),
                scale.object("spec").toString(),
                scale.object("status").string("selector")))
        .containsExactly("Scale", "{\"replicas\":4}", "a=b");
    assertThat(client.get(Deployment.TYPE, created.key()).spec())
        .isEqualTo(created.spec().withReplicas(4));
  }

  @Test
  void finalizersHoldADeletionUntilTheLastIsRemoved() {
    ConfigMap held =
        client.create(
            map("held").editMetadata(metadata -> metadata.addToFinalizers("example.com/a")));
    client.delete(held);
    ConfigMap going = client.get(ConfigMap.TYPE, held.key());
    assertThat(
            client
                .update(going.editMetadata(metadata -> metadata.withDeletionTimestamp(null)))
                .isDeleting())
        .isTrue();
    assertRefused(
        () ->
            client.update(
                going.editMetadata(metadata -> metadata.addToFinalizers("example.com/b"))),
        422,
        "Invalid");

    assertThat(
            client
                .update(going.editMetadata(metadata -> metadata.withFinalizers(List.of())))
                .name())
        .isEqualTo("held");
    assertThat(client.find(ConfigMap.TYPE, held.key())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Orphan, orphan", "Foreground, foregroundDeletion"})
  void aCascadeIsKeptAsAFinalizer(String policy, String finalizer) {
    ConfigMap owner = client.create(map(policy.toLowerCase(Locale.ROOT)));
    client.delete(owner, DeleteOptions.EMPTY.withPropagationPolicy(policy));
    assertThat(client.get(ConfigMap.TYPE, owner.key()).metadata().finalizers())
        .containsExactly(finalizer);
    client.delete(owner, DeleteOptions.EMPTY.withPropagationPolicy("Background"));
    assertThat(client.find(ConfigMap.TYPE, owner.key())).isEmpty();
  }

  @Test
  void aGracePeriodCanOnlyBeShortened() {
    Pod pod =
        SERVER.create(
            Pod.TYPE,
            "{metadata: {name: graceful}, spec: {nodeName: a, automountServiceAccountToken: false, containers: [{name: c, image: i}]}}");
    Instant now = SERVER.timers().instant();
    for (long[] askedAndGranted : new long[][] {{20, 20}, {60, 20}, {5, 5}}) {
      client.delete(pod, DeleteOptions.EMPTY.withGracePeriodSeconds(askedAndGranted[0]));
      assertThat(client.get(Pod.TYPE, pod.key()).metadata().deletionTimestamp())
          .isEqualTo(now.plusSeconds(askedAndGranted[1]));
    }
    client.delete(pod, DeleteOptions.EMPTY.withGracePeriodSeconds(0L));
    assertThat(client.find(Pod.TYPE, pod.key())).isEmpty();
  }

  @Test
  void aDryRunAnswersAsUsualAndStoresNothing() {
    ConfigMap kept = client.create(map("kept"));
    String revision = client.list(ConfigMap.TYPE, Query.ALL).resourceVersion();
    assertThat(SERVER.call("POST", MAPS + "?dryRun=All", map("dry").json().toString()).code())
        .isEqualTo(201);
    assertThat(SERVER.call("POST", MAPS + "?dryRun=All", map("kept").json().toString()).code())
        .isEqualTo(409);
    assertThat(
            SERVER
                .call("PUT", MAPS + "/kept?dryRun=All", kept.putInData("a", "1").json().toString())
                .json()
                .at("data", "a"))
        .isEqualTo(Json.of("1"));
    assertThat(SERVER.call("DELETE", MAPS + "/kept", "{\"dryRun\":[\"All\"]}").code())
        .isEqualTo(200);
    assertThat(SERVER.call("DELETE", MAPS + "?dryRun=All", null).code()).isEqualTo(200);
    assertThat(SERVER.call("POST", MAPS + "?dryRun=Some", map("dry").json().toString()).code())
        .isEqualTo(422);
    assertThat(client.list(ConfigMap.TYPE, Query.ALL).resourceVersion()).isEqualTo(revision);
  }

  @Test
  void aCollectionIsDeletedBySelector() {
    Stream.of("a", "b")
        .forEach(
            name ->
                client.create(
                    map("batch-" + name)
                        .editMetadata(metadata -> metadata.putInLabels("batch", name))));
    assertThat(
            SERVER
                .call("DELETE", MAPS + "?labelSelector=batch%3Da", null)
                .json()
                .array("items")
                .size())
        .isEqualTo(1);
    assertThat(client.list(ConfigMap.TYPE, Query.ALL.withLabels(Selector.parse("batch"))).items())
        .map(ConfigMap::name)
        .containsExactly("batch-b");
  }

  @Test
  void applyCreatesWhatIsMissingAndConflictsWithAnotherManager() {
    String body = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: applied}\ndata: {a: '%s'}\n";
    String[] type = {"Content-Type", PatchType.APPLY.contentType()};
    assertThat(SERVER.call("PATCH", MAPS + "/applied", body.formatted(1), type).code())
        .isEqualTo(422);
    assertThat(
            SERVER
                .call("PATCH", MAPS + "/applied?fieldManager=one", body.formatted(1), type)
                .code())
        .isEqualTo(201);
    assertThat(
            SERVER
                .call("PATCH", MAPS + "/applied?fieldManager=two", body.formatted(2), type)
                .code())
        .isEqualTo(409);
    assertThat(
            SERVER
                .call(
                    "PATCH", MAPS + "/applied?fieldManager=two&force=true", body.formatted(2), type)
                .code())
        .isEqualTo(200);
  }

  @Test
  void aDyingNamespaceTakesNothingNewAndGoesWhenFinalized() {
    Namespace namespace = client.create(Namespace.TYPE.named(ObjectKey.cluster("dying")));
    client.delete(namespace);
    assertThatThrownBy(() -> client.create(ConfigMap.TYPE.named(new ObjectKey("dying", "late"))))
        .isInstanceOfSatisfying(
            ApiException.class,
            e -> assertThat(e.code() == 403 && e.hasCause("NamespaceTerminating")).isTrue());
    Namespace going = client.get(Namespace.TYPE, namespace.key());
    assertThat(going.status().phase()).isEqualTo("Terminating");
    client.update(going.withSpec(NamespaceSpec.EMPTY), "finalize");
    assertThat(client.find(Namespace.TYPE, namespace.key())).isEmpty();
    assertRefused(
        () -> client.delete(client.get(Namespace.TYPE, ObjectKey.cluster("default"))),
        403,
        "Forbidden");
  }
}
