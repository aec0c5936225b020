package kemudi.server.controllers.builds;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.core.Binding;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildRequest;
import kemudi.model.api.openshift.build.BuildStatus;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.NamedTagEventList;
import kemudi.model.api.openshift.image.TagEvent;
import kemudi.model.build.BuildPods;
import kemudi.model.build.Builds;
import kemudi.model.client.PatchType;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.object.ObjectKey;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BuildControllerTest {
  private final TestCluster cluster = new TestCluster();

  @AfterEach
  void stop() {
    cluster.close();
  }

  private void config(String spec) {
    cluster.server.create(
        BuildConfig.TYPE,
        "{apiVersion: build.openshift.io/v1, kind: BuildConfig, metadata: {name: web}, spec: {%s}}"
            .formatted(spec.contains("strategy:") ? spec : spec + ", strategy: {type: Docker}"));
  }

  private void start() {
    ObjectKey key = new ObjectKey("default", "web");
    cluster.client.create(BuildConfig.TYPE, key, "instantiate", BuildRequest.TYPE.named(key));
  }

  private void expect(String... builds) {
    eventually(
        () ->
            assertThat(cluster.list(Build.TYPE, ""))
                .map(
                    build ->
                        (build.name()
                                + " "
                                + build.status().phase()
                                + " "
                                + (Builds.hasEnded(build) ? build.status().reason() : ""))
                            .strip())
                .containsExactly(builds));
  }

  private void end(String build, int exitCode, String report) {
    end(build, exitCode == 0 ? "Succeeded" : "Failed", exitCode, report);
  }

  private void end(String build, String podPhase, int exitCode, String report) {
    cluster.editStatus(
        Pod.TYPE,
        build + "-build",
        pod ->
            pod.editStatus(
                status ->
                    status
                        .withPhase(podPhase)
                        .withContainerStatuses(
                            List.of(
                                ContainerStatus.EMPTY
                                    .withName("build")
                                    .editState(
                                        state ->
                                            state.editTerminated(
                                                end ->
                                                    end.withExitCode(exitCode)
                                                        .withMessage(report)))))));
  }

  @Test
  void buildsTakeTurnsAndOldOnesGo() {
    config("successfulBuildsHistoryLimit: 1, triggers: [{type: ConfigChange}]");
    expect("web-1 Pending");
    start();
    start();
    expect("web-1 Pending", "web-2 New", "web-3 New");
    end("web-1", 0, "commit=abc\ndigest=sha256:1\n");
    expect("web-1 Complete", "web-2 Pending", "web-3 New");
    Build first = cluster.get(Build.TYPE, "web-1");
    assertThat(first.status().output().toOrEmpty().imageDigest()).isEqualTo("sha256:1");
    assertThat(first.spec().revisionOrEmpty().gitOrEmpty().commit()).isEqualTo("abc");
    end("web-2", 1, "reason=AssembleFailed\nmessage=exit status 3\n");
    end("web-3", 0, "");
    expect("web-2 Failed AssembleFailed", "web-3 Complete");
  }

  @Test
  void onlyTheLatestWaitsIfSoAsked() {
    config("runPolicy: SerialLatestOnly");
    start();
    expect("web-1 Pending");
    start();
    start();
    expect("web-1 Pending", "web-2 Cancelled CancelledBuild", "web-3 New");
  }

  @Test
  void aCancelledBuildLosesItsPodAndALostPodEndsItsBuild() {
    config("runPolicy: Parallel");
    start();
    start();
    expect("web-1 Pending", "web-2 Pending");
    cluster.edit(
        Build.TYPE, "web-1", build -> build.editStatus(status -> status.withCancelled(true)));
    cluster.client.delete(cluster.get(Pod.TYPE, "web-2-build"));
    expect("web-1 Cancelled CancelledBuild", "web-2 Error BuildPodDeleted");
    eventually(() -> assertThat(cluster.list(Pod.TYPE, "")).isEmpty());
  }

  @Test
  void aMissingSecretIsNamed() {
    config("source: {sourceSecret: {name: key}}");
    start();
    inTime("web-1", "Failed Secret key does not exist;");
  }

  @Test
  void whatComesLaterInTheManifestIsWaitedFor() {
    config("serviceAccount: mine, source: {sourceSecret: {name: key}}");
    start();
    eventually(
        () -> assertThat(state("web-1")).isEqualTo("New ServiceAccount mine does not exist yet."));
    cluster.client.create(ServiceAccount.TYPE.named(new ObjectKey("default", "mine")));
    cluster.client.create(Secret.TYPE.named(new ObjectKey("default", "key")));
    inTime("web-1", "Pending");
  }

  @Test
  void theLoginsOfTheAccountComeBeforeTheBuildsOwn() {
    for (String name : List.of("linked", "pulls", "own")) {
      cluster.server.create(
          Secret.TYPE,
          "{apiVersion: v1, kind: Secret, metadata: {name: %s}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{}'}}"
              .formatted(name));
    }
    cluster.client.create(Secret.TYPE.named(new ObjectKey("default", "opaque")));
    cluster.server.create(
        ServiceAccount.TYPE,
        "{apiVersion: v1, kind: ServiceAccount, metadata: {name: builder}, secrets: [{name: opaque}, {name: gone}, {name: linked}], imagePullSecrets: [{name: pulls}]}");
    config("output: {pushSecret: {name: own}}");
    start();
    expect("web-1 Pending");
    assertThat(cluster.get(Pod.TYPE, "web-1-build").spec().volumes())
        .filteredOn(volume -> volume.name().startsWith(BuildPods.LOGIN))
        .map(volume -> volume.secretOrEmpty().secretName())
        .containsExactly("linked", "pulls", "own");
  }

  private String state(String build) {
    BuildStatus status = cluster.get(Build.TYPE, build).status();
    return status.phase() + " " + status.message();
  }

  private void inTime(String build, String state) {
    cluster.advanceUntil(Duration.ofSeconds(1), () -> assertThat(state(build)).startsWith(state));
  }

  private void labelNamespace(String label, String value) {
    cluster.client.patch(
        Namespace.TYPE,
        ObjectKey.cluster("default"),
        PatchType.MERGE,
        JsonObject.of("metadata", JsonObject.of("labels", JsonObject.of(label, value))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"baseline", "restricted"})
  void podSecurityEndsABuildUnlessTheNamespaceTrustsBuilds(String level) {
    labelNamespace("pod-security.kubernetes.io/enforce", level);
    config("runPolicy: Serial");
    start();
    expect("web-1 Failed CannotCreateBuildPod");
    assertThat(cluster.get(Build.TYPE, "web-1").status().message())
        .contains(level, "SYS_ADMIN", "kubectl label namespace default kemudi/trust-builds=true");

    labelNamespace(BuildPods.TRUSTED, "true");
    start();
    expect("web-1 Failed CannotCreateBuildPod", "web-2 Pending");
    Pod real = cluster.get(Pod.TYPE, "web-2-build");
    Pod copy = Pod.TYPE.named(new ObjectKey("default", "copy")).withSpec(real.spec());
    assertThatThrownBy(() -> cluster.client.create(copy))
        .hasMessageContaining("violates PodSecurity");
    assertThatThrownBy(
            () ->
                cluster.client.create(
                    copy.editMetadata(metadata -> metadata.withAnnotations(real.annotations()))))
        .hasMessageContaining("only the build controller");
  }

  @Test
  void aBuildWaitsForRoomInAQuota() {
    cluster.server.create(
        ResourceQuota.TYPE,
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {pods: '0'}}}");
    config("triggers: [{type: ConfigChange}]");
    eventually(
        () ->
            assertThat(cluster.get(Build.TYPE, "web-1").status().message())
                .contains("exceeded quota"));
    expect("web-1 New");
    cluster.client.delete(cluster.get(ResourceQuota.TYPE, "none"));
    inTime("web-1", "Pending");
  }

  @Test
  void aBuildFailsThoughASidecarKeepsItsPodRunning() {
    config("triggers: [{type: ConfigChange}]");
    expect("web-1 Pending");
    end("web-1", "Running", 1, "reason=AssembleFailed\nmessage=exit status 3\n");
    expect("web-1 Failed AssembleFailed");
  }

  @Test
  void aWorkloadCannotCopyABuildsPod() {
    cluster.server.create(
        ReplicationController.TYPE,
        """
        ---
        {apiVersion: v1, kind: ReplicationController, metadata: {name: copy}, spec: {template: {
          metadata: {labels: {a: b}, annotations: {kemudi/build: '{}'}},
          spec: {containers: [{name: build, image: mine}]}}}}""");
    eventually(
        () ->
            assertThat(cluster.get(ReplicationController.TYPE, "copy").status().toString())
                .contains("only the build controller"));
    assertThat(cluster.list(Pod.TYPE, "")).isEmpty();
  }

  @Test
  void aWorkloadWaitsQuietlyForItsFirstImage() {
    cluster.server.create(
        ReplicationController.TYPE,
        """
        ---
        {apiVersion: v1, kind: ReplicationController, metadata: {name: web}, spec: {template: {
          metadata: {labels: {a: b}}, spec: {containers: [{name: web, image: ' '}]}}}}""");
    eventually(
        () ->
            assertThat(cluster.get(ReplicationController.TYPE, "web").status().toString())
                .contains("has no image yet"));
    assertThat(cluster.events("FailedCreate")).isEmpty();
  }

  @Test
  void eachNewBuilderImageStartsOneBuild() {
    config(
        "strategy: {sourceStrategy: {from: {name: builder}}}, triggers: [{type: ConfigChange}, {type: ImageChange}]");
    eventually(() -> assertThat(cluster.events("BuildConfigInstantiateFailed")).isNotEmpty());
    start();
    expect("web-1 Failed InvalidImageReference");
    cluster.server.create(
        ImageStream.TYPE,
        "{apiVersion: image.openshift.io/v1, kind: ImageStream, metadata: {name: builder}}");
    for (int number : List.of(2, 3)) {
      String digest = "sha256:" + Integer.toString(number).repeat(64);
      String image = "example.com/builder@" + digest;
      cluster.editStatus(
          ImageStream.TYPE,
          "builder",
          stream ->
              stream.editStatus(
                  status ->
                      status.withTags(
                          List.of(
                              NamedTagEventList.EMPTY
                                  .withTag("latest")
                                  .addToItems(
                                      TagEvent.EMPTY
                                          .withImage(digest)
                                          .withDockerImageReference(image))))));
      eventually(
          () ->
              assertThat(
                      cluster
                          .get(Build.TYPE, "web-" + number)
                          .spec()
                          .strategy()
                          .sourceStrategyOrEmpty()
                          .from()
                          .name())
                  .isEqualTo(image));
    }
    expect("web-1 Failed InvalidImageReference", "web-2 Pending", "web-3 New");
  }

  @Test
  void nobodyElseMakesChangesOrEntersABuildsPod() {
    config("triggers: [{type: ConfigChange}]");
    expect("web-1 Pending");
    Pod real = cluster.get(Pod.TYPE, "web-1-build");
    Pod copy = Pod.TYPE.named(new ObjectKey("default", "copy")).withSpec(real.spec());
    assertThatThrownBy(
            () ->
                cluster.client.create(
                    copy.editMetadata(metadata -> metadata.withAnnotations(real.annotations()))))
        .hasMessageContaining("only the build controller");
    cluster.client.create(copy);
    JsonObject claim =
        JsonObject.of(
            "metadata", JsonObject.of("annotations", JsonObject.of(BuildPods.ORDER, "{}")));
    for (Pod pod : List.of(copy, real)) {
      for (String door : List.of("", "/status")) {
        assertThat(
                cluster
                    .server
                    .call(
                        "PATCH",
                        "/api/v1/namespaces/default/pods/" + pod.name() + door,
                        claim.toString(),
                        "Content-Type",
                        "application/merge-patch+json")
                    .body())
            .contains("only the build controller");
      }
    }
    assertThatThrownBy(
            () ->
                cluster.client.create(
                    Pod.TYPE,
                    copy.key(),
                    "binding",
                    Binding.TYPE
                        .named(copy.key())
                        .editMetadata(metadata -> metadata.putInAnnotations(BuildPods.ORDER, "{}"))
                        .editTarget(node -> node.withName("a"))))
        .hasMessageContaining("only the build controller");
    assertThatThrownBy(
            () ->
                cluster.client.patch(
                    Pod.TYPE,
                    real.key(),
                    PatchType.STRATEGIC,
                    JsonReader.readObject(
                        """
        {"spec": {"containers": [{"name": "build", "image": "mine"}]}}""")))
        .hasMessageContaining("cannot be changed");
    assertThat(
            cluster
                .server
                .call(
                    "POST",
                    "/api/v1/namespaces/default/pods/web-1-build/exec?command=sh&stdout=1",
                    "")
                .body())
        .contains("cannot be entered");
    String url = "/api/v1/namespaces/default/pods/web-1-build/";
    assertThat(cluster.server.call("POST", url + "attach?stdout=1", "").body())
        .contains("cannot be entered");
    assertThat(
            cluster
                .server
                .call(
                    "PATCH",
                    url + "ephemeralcontainers",
                    "{\"spec\": {\"ephemeralContainers\": [{\"name\": \"debug\", \"image\": \"mine\"}]}}",
                    "Content-Type",
                    "application/merge-patch+json")
                .body())
        .contains("cannot be changed");
  }

  @Test
  void aUsersPodOfTheSameNameIsNotTakenForTheBuilds() {
    config("runPolicy: Serial");
    eventually(
        () ->
            cluster.server.create(
                Pod.TYPE,
                "{apiVersion: v1, kind: Pod, metadata: {name: web-1-build}, spec: {containers: [{name: build, image: a}]}}"));
    start();
    expect("web-1 Error BuildPodExists");
  }
}
