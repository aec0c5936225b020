package kemudi.model.workload.defaults;

import kemudi.model.api.core.Container;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.EphemeralContainer;
import kemudi.model.api.core.GRPCAction;
import kemudi.model.api.core.HTTPGetAction;
import kemudi.model.api.core.Lifecycle;
import kemudi.model.api.core.LifecycleHandler;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Probe;
import kemudi.model.api.core.ResourceRequirements;
import org.jspecify.annotations.Nullable;

/// Fills in what any pod spec leaves out. A Pod gets a few more defaults than a template does.
public final class PodSpecDefaults {
  private PodSpecDefaults() {}

  public static PodSpec of(PodSpec spec) {
    String account = or(spec.serviceAccountName(), spec.serviceAccount());
    PodSpec result =
        spec.editEachOfInitContainers(PodSpecDefaults::container)
            .editEachOfContainers(PodSpecDefaults::container)
            .editEachOfEphemeralContainers(
                each -> new EphemeralContainer(container(new Container(each.json())).json()))
            .withServiceAccountName(account)
            .withServiceAccount(account)
            .withDnsPolicy(or(spec.dnsPolicy(), "ClusterFirst"))
            .withRestartPolicy(or(spec.restartPolicy(), "Always"))
            .withSchedulerName(or(spec.schedulerName(), "default-scheduler"))
            .withSecurityContext(spec.securityContextOrEmpty())
            .withTerminationGracePeriodSeconds(spec.terminationGracePeriodSecondsOr(30))
            .withOverhead(VolumeDefaults.rounded(spec.overhead()))
            .editEachOfVolumes(VolumeDefaults::of);
    return spec.resources() == null ? result : result.editResources(PodSpecDefaults::rounded);
  }

  private static Container container(Container container) {
    Lifecycle hooks = container.lifecycle();
    return container
        .withImagePullPolicy(
            container.imagePullPolicy().isEmpty()
                ? PullPolicy.defaultFor(container.image())
                : container.imagePullPolicy())
        .withTerminationMessagePath(or(container.terminationMessagePath(), "/dev/termination-log"))
        .withTerminationMessagePolicy(or(container.terminationMessagePolicy(), "File"))
        .editResources(PodSpecDefaults::rounded)
        .editEachOfEnv(PodSpecDefaults::variable)
        .withLivenessProbe(probe(container.livenessProbe()))
        .withReadinessProbe(probe(container.readinessProbe()))
        .withStartupProbe(probe(container.startupProbe()))
        .withLifecycle(
            hooks == null
                ? null
                : hooks.withPostStart(hook(hooks.postStart())).withPreStop(hook(hooks.preStop())));
  }

  private static ResourceRequirements rounded(ResourceRequirements resources) {
    return resources
        .withLimits(VolumeDefaults.rounded(resources.limits()))
        .withRequests(VolumeDefaults.rounded(resources.requests()));
  }

  private static EnvVar variable(EnvVar variable) {
    return variable.valueFromOrEmpty().fieldRef() == null
        ? variable
        : variable.editValueFrom(source -> source.editFieldRef(VolumeDefaults::fieldRef));
  }

  private static @Nullable Probe probe(@Nullable Probe probe) {
    if (probe == null) {
      return null;
    }
    GRPCAction grpc = probe.grpc();
    return probe
        .withTimeoutSeconds(or(probe.timeoutSeconds(), 1))
        .withPeriodSeconds(or(probe.periodSeconds(), 10))
        .withSuccessThreshold(or(probe.successThreshold(), 1))
        .withFailureThreshold(or(probe.failureThreshold(), 3))
        .withHttpGet(request(probe.httpGet()))
        .withGrpc(grpc == null ? null : grpc.withService(grpc.serviceOr("")));
  }

  private static @Nullable LifecycleHandler hook(@Nullable LifecycleHandler hook) {
    return hook == null ? null : hook.withHttpGet(request(hook.httpGet()));
  }

  private static @Nullable HTTPGetAction request(@Nullable HTTPGetAction get) {
    return get == null
        ? null
        : get.withPath(or(get.path(), "/")).withScheme(or(get.scheme(), "HTTP"));
  }

  private static String or(String value, String fallback) {
    return value.isEmpty() ? fallback : value;
  }

  private static int or(int value, int fallback) {
    return value == 0 ? fallback : value;
  }
}
