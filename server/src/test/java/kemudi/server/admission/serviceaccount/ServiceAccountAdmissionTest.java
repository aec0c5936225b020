package kemudi.server.admission.serviceaccount;

import static kemudi.server.auth.Callers.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.api.core.LocalObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.core.Volume;
import kemudi.model.api.core.VolumeMount;
import kemudi.model.object.ObjectKey;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ServiceAccountAdmissionTest {
  @AutoClose private static final TestServer server = TestServer.api();

  @Test
  void aPodGetsTheDefaultAccountAndItsTokenEvenInANewNamespace() {
    PodSpec spec = create("initContainers: [{name: first, image: i}]");
    Volume volume = spec.volumes().getFirst();
    assertThat(spec.serviceAccountName()).isEqualTo("default");
    assertThat(server.client().find(ServiceAccount.TYPE, new ObjectKey("default", "default")))
        .isPresent();
    assertThat(volume.name()).matches("kube-api-access-\\w{5}");
    assertThat(volume.projectedOrEmpty().sources())
        .flatMap(source -> source.json().keys())
        .containsExactly("serviceAccountToken", "configMap", "downwardAPI");
    VolumeMount mount =
        VolumeMount.EMPTY
            .withName(volume.name())
            .withReadOnly(true)
            .withMountPath("/var/run/secrets/kubernetes.io/serviceaccount");
    assertThat(spec.containers().getFirst().volumeMounts()).containsExactly(mount);
    assertThat(spec.initContainers().getFirst().volumeMounts()).containsExactly(mount);
    assertThat(
            server
                .client()
                .create(Pod.TYPE.named(new ObjectKey("default", "copy")).withSpec(spec))
                .spec())
        .isEqualTo(spec);
  }

  @Test
  void thePodsOwnChoicesWinOverTheAccounts() {
    server.create(
        ServiceAccount.TYPE,
        "{metadata: {name: quiet}, automountServiceAccountToken: false, imagePullSecrets: [{name: pull}]}");
    PodSpec following = create("serviceAccountName: quiet");
    assertThat(following.volumes()).isEmpty();
    assertThat(following.imagePullSecrets())
        .map(LocalObjectReference::name)
        .containsExactly("pull");
    PodSpec choosing =
        create(
            "serviceAccountName: quiet, automountServiceAccountToken: true, imagePullSecrets: [{name: own}]");
    assertThat(choosing.volumes()).hasSize(1);
    assertThat(choosing.imagePullSecrets()).map(LocalObjectReference::name).containsExactly("own");
  }

  @Test
  void aMissingAccountIsRefused() {
    assertThat(refusal(() -> create("serviceAccountName: typo")))
        .startsWith("403")
        .endsWith(
            "error looking up service account default/typo: serviceaccount \"typo\" not found");
  }

  @Test
  void anAccountMayLimitItsPodsSecrets() {
    server.create(
        ServiceAccount.TYPE,
        "{metadata: {name: strict, annotations: {kubernetes.io/enforce-mountable-secrets: 'true'}}, secrets: [{name: a}]}");
    assertThat(
            refusal(
                () ->
                    create(
                        "serviceAccountName: strict, volumes: [{name: v, secret: {secretName: a}}]")))
        .isEmpty();
    assertThat(
            refusal(
                () ->
                    create(
                        "serviceAccountName: strict, volumes: [{name: v, secret: {secretName: b}}]")))
        .startsWith("403");
  }

  private static PodSpec create(String fields) {
    return server
        .create(
            Pod.TYPE,
            "{metadata: {generateName: p-}, spec: {containers: [{name: c, image: i}], "
                + fields
                + "}}")
        .spec();
  }
}
