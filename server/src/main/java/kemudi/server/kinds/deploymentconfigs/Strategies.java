package kemudi.server.kinds.deploymentconfigs;

import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.openshift.apps.DeploymentStrategy;
import kemudi.model.api.openshift.apps.ExecNewPodHook;
import kemudi.model.api.openshift.apps.LifecycleHook;
import kemudi.model.api.openshift.apps.RecreateDeploymentStrategyParams;
import kemudi.model.api.openshift.apps.RollingDeploymentStrategyParams;
import kemudi.model.value.IntOrString;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// The defaults and checks of a DeploymentConfig's strategy.
final class Strategies {
  private static final long TIMEOUT_SECONDS = 600;
  private static final long DEADLINE_SECONDS = 21_600;
  private static final IntOrString QUARTER = IntOrString.of("25%");

  private Strategies() {}

  static DeploymentStrategy withDefaults(DeploymentStrategy given) {
    DeploymentStrategy strategy =
        given
            .withType(given.type().isEmpty() ? "Rolling" : given.type())
            .withActiveDeadlineSeconds(or(given.activeDeadlineSeconds(), DEADLINE_SECONDS));
    return switch (strategy.type()) {
      case "Rolling" ->
          strategy.editRollingParams(
              params ->
                  params
                      .withTimeoutSeconds(or(params.timeoutSeconds(), TIMEOUT_SECONDS))
                      .withIntervalSeconds(or(params.intervalSeconds(), 1))
                      .withUpdatePeriodSeconds(or(params.updatePeriodSeconds(), 1))
                      .withMaxSurge(params.maxSurgeOr(QUARTER))
                      .withMaxUnavailable(params.maxUnavailableOr(QUARTER)));
      case "Recreate" ->
          strategy.editRecreateParams(
              params -> params.withTimeoutSeconds(or(params.timeoutSeconds(), TIMEOUT_SECONDS)));
      default -> strategy;
    };
  }

  private static long or(long given, long fallback) {
    return given == 0 ? fallback : given;
  }

  static void validate(DeploymentStrategy strategy, PodSpec pod, FieldErrors errors) {
    errors.at("type").requireOneOf(strategy.type(), "Recreate", "Rolling");
    errors
        .at("activeDeadlineSeconds")
        .requireInRange(strategy.activeDeadlineSeconds(), 1, Integer.MAX_VALUE);
    RollingDeploymentStrategyParams rolling = strategy.rollingParams();
    if (rolling != null) {
      FieldErrors at = errors.at("rollingParams");
      at.at("timeoutSeconds").requireInRange(rolling.timeoutSeconds(), 0, Integer.MAX_VALUE);
      amount(rolling.maxSurgeOr(QUARTER), at.at("maxSurge"));
      amount(rolling.maxUnavailableOr(QUARTER), at.at("maxUnavailable"));
      hook(rolling.pre(), pod, at.at("pre"));
      hook(rolling.post(), pod, at.at("post"));
    }
    RecreateDeploymentStrategyParams recreate = strategy.recreateParamsOrEmpty();
    FieldErrors at = errors.at("recreateParams");
    at.at("timeoutSeconds").requireInRange(recreate.timeoutSeconds(), 0, Integer.MAX_VALUE);
    hook(recreate.pre(), pod, at.at("pre"));
    hook(recreate.mid(), pod, at.at("mid"));
    hook(recreate.post(), pod, at.at("post"));
  }

  private static void amount(IntOrString amount, FieldErrors errors) {
    errors.require(
        amount.toString().matches("\\d{1,6}%?")
            && (amount instanceof IntOrString.Int || amount.percent().isPresent()),
        amount.toString(),
        "must be a number of pods or a percentage, such as 1 or 25%");
  }

  private static void hook(@Nullable LifecycleHook hook, PodSpec pod, FieldErrors errors) {
    if (hook == null) {
      return;
    }
    errors.at("failurePolicy").requireOneOf(hook.failurePolicy(), "Abort", "Ignore", "Retry");
    if (!hook.tagImages().isEmpty()) {
      errors
          .at("tagImages")
          .forbidden("only execNewPod hooks are run: use `oc tag` after the rollout");
      return;
    }
    ExecNewPodHook exec = hook.execNewPodOrEmpty();
    if (exec.command().isEmpty()) {
      errors.at("execNewPod", "command").required("");
    }
    errors
        .at("execNewPod", "containerName")
        .requireOneOf(
            exec.containerName(),
            pod.containers().stream().map(Container::name).toArray(String[]::new));
  }
}
