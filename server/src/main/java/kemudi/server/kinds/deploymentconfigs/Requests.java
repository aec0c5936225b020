package kemudi.server.kinds.deploymentconfigs;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.api.openshift.apps.DeploymentConfigRollback;
import kemudi.model.api.openshift.apps.DeploymentConfigRollbackSpec;
import kemudi.model.api.openshift.apps.DeploymentConfigSpec;
import kemudi.model.api.openshift.apps.DeploymentRequest;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.Verb;
import kemudi.model.http.Exchange;
import kemudi.model.image.PullSpecs;
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;
import kemudi.server.rules.Subresource;

/// What `oc rollout latest`, `oc rollout undo` and `oc logs` ask of a DeploymentConfig.
record Requests(Client client, Subresource.Connector<Pod> podLog) {
  /// Marks the config that a rollback proposes, so that storing it begins a version whatever its
  /// triggers. It is never stored itself.
  static final String ROLL_OUT = "kemudi.io/roll-out";

  List<Subresource<DeploymentConfig>> subresources() {
    return List.of(
        new Subresource.Action<DeploymentConfig, DeploymentRequest>(
            "instantiate",
            DeploymentRequest.TYPE,
            (target, request, _) -> target.modify(config -> instantiated(config, request)).json()),
        new Subresource.Action<DeploymentConfig, DeploymentConfigRollback>(
            "rollback",
            DeploymentConfigRollback.TYPE,
            (target, request, _) -> rolledBack(target.get(), request).json()),
        new Subresource.Connection<DeploymentConfig>(
            "log", "DeploymentLog", Set.of(Verb.GET), this::log));
  }

  private DeploymentConfig instantiated(DeploymentConfig config, DeploymentRequest request) {
    if (config.spec().paused()) {
      throw ApiException.badRequest(
          "deployment config \"" + config.name() + "\" is paused: run `oc rollout resume` first");
    }
    DeploymentConfig current =
        request.latest()
            ? Triggers.withImages(
                config, new PullSpecs(key -> client.find(ImageStream.TYPE, key)), true)
            : config;
    if (!Triggers.awaited(current).isEmpty()) {
      throw ApiException.badRequest(
          "cannot trigger a deployment for \""
              + config.name()
              + "\" because it contains unresolved images: push, build or import "
              + String.join(" and ", Triggers.awaited(current)));
    }
    DeploymentConfig next =
        request.force() ? Triggers.nextVersion(current, Triggers.manual()) : current;
    return next.equals(config)
        ? config
        : next.editMetadata(metadata -> metadata.withGeneration(metadata.generation() + 1));
  }

  /// Stores nothing: the client does. Image triggers are switched off, or they would undo it.
  private DeploymentConfig rolledBack(DeploymentConfig config, DeploymentConfigRollback request) {
    DeploymentConfigRollbackSpec asked = request.spec();
    long latest = config.status().latestVersion();
    long number = asked.revision() == 0 ? latest - 1 : asked.revision();
    if (number == latest || number < 1) {
      throw ApiException.badRequest(
          latest < 2
              ? "no previous deployment exists for \"" + config.name() + "\""
              : "version " + number + " is not an earlier one: see `oc rollout history`");
    }
    DeploymentConfigSpec old = version(config, number).config().spec();
    DeploymentConfigSpec spec = config.spec();
    spec = asked.includeTemplate() ? spec.withTemplate(old.template()) : spec;
    spec =
        asked.includeReplicationMeta()
            ? spec.withReplicas(old.replicas()).withSelector(old.selector())
            : spec;
    spec = asked.includeTriggers() ? spec.withTriggers(old.triggers()) : spec;
    spec = asked.includeStrategy() ? spec.withStrategy(old.strategy()) : spec;
    Map<String, String> annotations = new HashMap<>(config.annotations());
    annotations.putAll(request.updatedAnnotations());
    annotations.put(ROLL_OUT, "true");
    return Triggers.nextVersion(config, Triggers.manual())
        .editMetadata(metadata -> metadata.withAnnotations(annotations))
        .withSpec(
            spec.editEachOfTriggers(
                trigger ->
                    trigger.imageChangeParams() == null
                        ? trigger
                        : trigger.editImageChangeParams(params -> params.withAutomatic(false))));
  }

  private Version version(DeploymentConfig config, long number) {
    return Version.allOf(config, client).stream()
        .filter(each -> each.number() == number)
        .findFirst()
        .orElseThrow(
            () -> ApiException.notFound(ReplicationController.TYPE, config.name() + "-" + number));
  }

  /// No pod carries a rollout out, so the log is that of one of the version's own pods.
  private void log(DeploymentConfig config, Exchange exchange)
      throws IOException, InterruptedException {
    if (config.status().latestVersion() == 0) {
      throw ApiException.badRequest(
          "no deployment exists for deploymentConfig \"" + config.name() + "\"");
    }
    String asked = exchange.parameters().getOrDefault("version", List.of("")).getFirst();
    Version version =
        version(
            config,
            asked.matches("\\d{1,15}") ? Long.parseLong(asked) : config.status().latestVersion());
    Pod pod =
        client
            .list(
                Pod.TYPE,
                Query.in(config.namespace())
                    .withLabels(Selector.of(version.controller().spec().selector())))
            .items()
            .stream()
            .max(Comparator.comparing(PodFacts::isActive).thenComparing(PodFacts::isReady))
            .orElseThrow(
                () ->
                    ApiException.badRequest(
                        version.name()
                            + " has no pod"
                            + (version.phase() == Version.Phase.FAILED
                                ? ", because its rollout failed: " + version.reason()
                                : ": see `oc describe dc/" + config.name() + "`")));
    podLog.connect(pod, exchange);
  }
}
