package kemudi.server.controllers.deploymentconfigs;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.api.openshift.apps.DeploymentStrategy;
import kemudi.model.api.openshift.apps.ExecNewPodHook;
import kemudi.model.api.openshift.apps.LifecycleHook;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.server.kinds.deploymentconfigs.Version;

/// A command that runs in a pod of its own at one moment of a version's rollout.
///
/// @param moment `pre`, `mid` or `post`
record Hook(Version version, String moment, LifecycleHook spec) {
  /// `oc rollout retry` deletes the pods that have this label.
  static final String POD_FOR = "openshift.io/deployer-pod-for.name";

  static Optional<Hook> of(Version version, String moment) {
    DeploymentStrategy strategy = version.config().spec().strategy();
    JsonObject params =
        strategy.type().equals("Recreate")
            ? strategy.recreateParamsOrEmpty().json()
            : strategy.rollingParamsOrEmpty().json();
    return Optional.of(params.object(moment))
        .filter(given -> !given.isEmpty())
        .map(given -> new Hook(version, moment, new LifecycleHook(given)));
  }

  String podName() {
    return version.name() + "-hook-" + moment;
  }

  /// One of the version's containers with another command. It has none of the version's labels, so
  /// no Service sends to it.
  Pod pod() {
    ExecNewPodHook exec = spec.execNewPodOrEmpty();
    DeploymentConfig config = version.config();
    DeploymentStrategy strategy = config.spec().strategy();
    PodSpec base = config.spec().templateOrEmpty().spec();
    List<Container> containers =
        base.containers().stream()
            .filter(each -> each.name().equals(exec.containerName()))
            .map(
                each ->
                    Container.EMPTY
                        .withName("lifecycle")
                        .withImage(each.image())
                        .withImagePullPolicy(each.imagePullPolicy())
                        .withCommand(exec.command())
                        .withWorkingDir(each.workingDir())
                        .withResources(each.resources())
                        .withSecurityContext(each.securityContext())
                        .withEnvFrom(each.envFrom())
                        .withEnv(environment(each, exec))
                        .withVolumeMounts(
                            each.volumeMounts().stream()
                                .filter(mount -> exec.volumes().contains(mount.name()))
                                .toList()))
            .toList();
    return Pod.TYPE
        .named(new ObjectKey(config.namespace(), podName()))
        .editMetadata(
            metadata ->
                metadata
                    .withLabels(strategy.labels())
                    .putInLabels(POD_FOR, version.name())
                    .withAnnotations(strategy.annotations())
                    .putInAnnotations(Version.CONFIG_NAME, config.name())
                    .addToOwnerReferences(
                        version.controller().asController().withController(false)))
        .withSpec(
            base.withContainers(containers)
                .withInitContainers(List.of())
                .withAffinity(null)
                .withReadinessGates(List.of())
                .withVolumes(
                    base.volumes().stream()
                        .filter(volume -> exec.volumes().contains(volume.name()))
                        .toList())
                .withRestartPolicy(spec.failurePolicy().equals("Retry") ? "OnFailure" : "Never")
                .withActiveDeadlineSeconds(strategy.activeDeadlineSeconds()));
  }

  private List<EnvVar> environment(Container container, ExecNewPodHook exec) {
    Map<String, EnvVar> byName = new LinkedHashMap<>();
    Stream.of(
            container.env(),
            exec.env(),
            List.of(
                EnvVar.EMPTY.withName("OPENSHIFT_DEPLOYMENT_NAME").withValue(version.name()),
                EnvVar.EMPTY
                    .withName("OPENSHIFT_DEPLOYMENT_NAMESPACE")
                    .withValue(version.controller().namespace())))
        .flatMap(List::stream)
        .forEach(variable -> byName.put(variable.name(), variable));
    return List.copyOf(byName.values());
  }
}
