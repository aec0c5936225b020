package kemudi.server.controllers.builds;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.LocalObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.SecurityContext;
import kemudi.model.api.core.Volume;
import kemudi.model.api.core.VolumeMount;
import kemudi.model.api.core.VolumeProjection;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildSource;
import kemudi.model.api.openshift.build.BuildSpec;
import kemudi.model.api.openshift.build.ConfigMapBuildSource;
import kemudi.model.api.openshift.build.SecretBuildSource;
import kemudi.model.build.BuildPods;
import kemudi.model.build.Builds;

/// The pod for a Build. Its Secrets come as volumes, so a node can read those and no others.
final class BuildPod {
  static final String ACCOUNT = "builder";
  private static final Duration TOKEN_LIFE = Duration.ofDays(1);

  /// The node grants these whatever the pod says. They are stated so that policies judge the truth.
  private static final SecurityContext POWERS =
      SecurityContext.EMPTY
          .withRunAsUser(0L)
          .editCapabilities(capabilities -> capabilities.addToAdd("SYS_ADMIN"))
          .editSeccompProfile(profile -> profile.withType("Unconfined"));

  private BuildPod() {}

  static String accountOf(BuildSpec spec) {
    return spec.serviceAccount().isEmpty() ? ACCOUNT : spec.serviceAccount();
  }

  /// Takes a Build whose images are resolved, and the registry logins of its service account.
  static Pod of(Build build, List<String> linkedLogins) {
    BuildSpec spec = build.spec();
    List<Volume> volumes = volumes(spec, linkedLogins);
    Container container =
        Container.EMPTY
            .withName(BuildPods.CONTAINER)
            .withImage(BuildPods.IMAGE)
            .withImagePullPolicy("Never")
            .withResources(spec.resources())
            .withSecurityContext(POWERS)
            .withEnv(
                Stream.concat(
                        numbered(BuildPods.ENV_PREFIX, Builds.env(spec.strategy())),
                        numbered(
                            BuildPods.ARG_PREFIX,
                            spec.strategy().dockerStrategyOrEmpty().buildArgs()))
                    .toList())
            .withVolumeMounts(
                volumes.stream()
                    .map(
                        volume ->
                            VolumeMount.EMPTY
                                .withName(volume.name())
                                .withMountPath(BuildPods.path(volume.name()))
                                .withReadOnly(!volume.name().equals(BuildPods.WORK)))
                    .toList());
    Build order = Build.TYPE.named(build.key()).withSpec(spec);
    long deadline = spec.completionDeadlineSeconds();
    return Pod.TYPE
        .named(Builds.podKey(build))
        .editMetadata(
            metadata ->
                metadata
                    .putInLabels(Builds.BUILD_NAME, Builds.labelValue(build.name()))
                    .putInAnnotations(Builds.BUILD_NAME, build.name())
                    .putInAnnotations(BuildPods.ORDER, order.json().toString())
                    .addToOwnerReferences(build.asController()))
        .editSpec(
            pod ->
                pod.addToContainers(container)
                    .withVolumes(volumes)
                    .withRestartPolicy("Never")
                    .withServiceAccountName(accountOf(spec))
                    .withAutomountServiceAccountToken(false)
                    .withEnableServiceLinks(false)
                    .withNodeSelector(spec.nodeSelector())
                    .withTerminationGracePeriodSeconds(1L)
                    .withActiveDeadlineSeconds(deadline == 0 ? null : deadline));
  }

  private static Stream<EnvVar> numbered(String prefix, List<EnvVar> variables) {
    return IntStream.range(0, variables.size())
        .mapToObj(i -> variables.get(i).withName(prefix + i));
  }

  private static List<Volume> volumes(BuildSpec spec, List<String> linkedLogins) {
    List<Volume> volumes =
        new ArrayList<>(
            List.of(
                scratch(BuildPods.WORK, ""),
                scratch(BuildPods.UPLOAD, ""),
                scratch(BuildPods.SETTINGS, "Memory"),
                account()));
    BuildSource source = spec.source();
    if (!source.sourceSecretOrEmpty().name().isEmpty()) {
      volumes.add(secret(BuildPods.SOURCE_SECRET, source.sourceSecretOrEmpty().name()));
    }
    List<String> logins = new ArrayList<>(linkedLogins); // a later one for the same registry wins
    Stream.of(
            spec.strategy().sourceStrategyOrEmpty().pullSecretOrEmpty(),
            spec.strategy().dockerStrategyOrEmpty().pullSecretOrEmpty(),
            spec.output().pushSecretOrEmpty())
        .map(LocalObjectReference::name)
        .filter(name -> !name.isEmpty())
        .forEach(logins::add);
    for (int i = 0; i < logins.size(); i++) {
      volumes.add(secret(BuildPods.LOGIN + "%04d".formatted(i), logins.get(i)));
    }
    int input = 0;
    for (SecretBuildSource each : source.secrets()) {
      volumes.add(secret(BuildPods.INPUT + input++, each.secret().name()));
    }
    for (ConfigMapBuildSource each : source.configMaps()) {
      volumes.add(
          Volume.EMPTY
              .withName(BuildPods.INPUT + input++)
              .editConfigMap(map -> map.withName(each.configMap().name())));
    }
    return volumes;
  }

  private static Volume scratch(String name, String medium) {
    return Volume.EMPTY.withName(name).editEmptyDir(folder -> folder.withMedium(medium));
  }

  private static Volume secret(String volume, String name) {
    return Volume.EMPTY.withName(volume).editSecret(source -> source.withSecretName(name));
  }

  /// The login to the cluster's registry, and the authority that signs its certificate.
  private static Volume account() {
    return Volume.EMPTY
        .withName(BuildPods.ACCOUNT)
        .editProjected(
            projected ->
                projected
                    .addToSources(
                        VolumeProjection.EMPTY.editServiceAccountToken(
                            token ->
                                token
                                    .withPath("token")
                                    .withExpirationSeconds(TOKEN_LIFE.toSeconds())))
                    .addToSources(
                        VolumeProjection.EMPTY.editConfigMap(
                            map -> map.withName("kube-root-ca.crt"))));
  }
}
