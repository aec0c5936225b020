package kemudi.server.controllers.deploymentconfigs;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.api.openshift.apps.DeploymentDetails;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.image.PullSpecs;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.value.NameRule;
import kemudi.model.workload.PodFacts;
import kemudi.server.context.ServerContext;
import kemudi.server.kinds.deploymentconfigs.Triggers;
import kemudi.server.kinds.deploymentconfigs.Version;

/// A pass makes one kind of write, which brings the next pass: images, then a version's number,
/// then its controller, then the steps of [VersionPlanner].
public final class DeploymentConfigController implements Component {
  private final ServerContext context;
  private final Client client;
  private final EventRecorder events;
  private final WorkQueue<ObjectKey> queue;

  public DeploymentConfigController(ServerContext context) {
    this.context = context;
    this.client = context.client();
    this.events = new EventRecorder(client, context.timers(), "deploymentconfig-controller", "");
    this.queue = new WorkQueue<>("deploymentconfig-controller", context.timers());
  }

  @Override
  public void start() {
    Informers informers = context.informers();
    Informer<DeploymentConfig> configs = informers.of(DeploymentConfig.TYPE);
    Index<ObjectKey, DeploymentConfig> byStream =
        configs.index(
            "stream",
            config ->
                Triggers.images(config).stream()
                    .flatMap(
                        trigger -> PullSpecs.streamOf(trigger.from(), config.namespace()).stream())
                    .distinct()
                    .toList());
    configs.onChange(config -> queue.add(config.key()));
    informers
        .of(ImageStream.TYPE)
        .onChange(stream -> byStream.get(stream.key()).forEach(config -> queue.add(config.key())));
    informers.of(ReplicationController.TYPE).onChange(this::queueConfigOf);
    informers.of(Pod.TYPE).onChange(this::queueConfigOf);
    queue.serve(
        2,
        key ->
            client
                .find(DeploymentConfig.TYPE, key)
                .filter(config -> !config.isDeleting())
                .map(this::reconcile)
                .orElse(Next.DONE));
  }

  private void queueConfigOf(Resource<?> part) {
    String name = part.annotations().get(Version.CONFIG_NAME);
    if (name != null && NameRule.DNS_SUBDOMAIN.accepts(name)) {
      queue.add(new ObjectKey(part.namespace(), name));
    }
  }

  private Next reconcile(DeploymentConfig config) {
    DeploymentConfig current =
        Triggers.withImages(
            config, new PullSpecs(key -> client.find(ImageStream.TYPE, key)), false);
    if (!current.equals(config) && !config.spec().paused()) {
      client.update(current);
      return Next.DONE;
    }
    List<Version> versions = Version.allOf(config, client);
    long highest = versions.isEmpty() ? 0 : versions.getLast().number();
    long number = config.status().latestVersion();
    if (highest > number) {
      client.updateStatus(config.editStatus(status -> status.withLatestVersion(highest)));
      return Next.DONE;
    }
    if (highest < number) {
      return begin(config);
    }
    Optional<DeploymentDetails> cause =
        Triggers.cause(
            config,
            versions.isEmpty() ? DeploymentConfig.TYPE.empty() : versions.getLast().config());
    if (cause.isPresent()) {
      client.updateStatus(Triggers.nextVersion(config, cause.get()));
      return Next.DONE;
    }
    DeploymentConfig reported = ConfigStatus.of(config, versions, context.timers().instant());
    if (!reported.equals(config)) {
      client.updateStatus(reported);
    }
    return versions.isEmpty() ? Next.DONE : advance(config, versions);
  }

  private Next begin(DeploymentConfig config) {
    Version version = Version.latestOf(config);
    create(config, version.controller());
    events.normal(
        config.reference(),
        "DeploymentCreated",
        "Created new replication controller \""
            + version.name()
            + "\" for version "
            + version.number());
    return Next.DONE;
  }

  private <T extends Resource<T>> void create(DeploymentConfig config, T part) {
    try {
      client.create(part);
    } catch (ApiException e) {
      events.warning(config.reference(), "DeploymentCreationFailed", e.getMessage());
      throw e;
    }
  }

  private Next advance(DeploymentConfig config, List<Version> versions) {
    List<Version> orphans =
        versions.stream().filter(version -> version.controller().controller().isEmpty()).toList();
    if (!orphans.isEmpty()) {
      orphans.forEach(
          orphan ->
              client.update(
                  orphan
                      .controller()
                      .editMetadata(
                          metadata -> metadata.addToOwnerReferences(config.asController()))));
      return Next.DONE;
    }
    Version latest = versions.getLast();
    List<Version> older = versions.subList(0, versions.size() - 1);
    List<Pod> pods =
        latest.isOver() ? List.of() : client.list(Pod.TYPE, Query.in(config.namespace())).items();
    VersionPlanner.Plan plan =
        new VersionPlanner(config, latest, older, pods, context.timers().instant()).plan();
    plan.hook().ifPresent(pod -> create(config, pod));
    for (Version wanted : plan.wanted()) {
      if (!versions.contains(wanted)) {
        client.update(wanted.controller());
        if (wanted.phase() == Version.Phase.FAILED
            && versions.stream()
                .anyMatch(was -> was.name().equals(wanted.name()) && !was.isOver())) {
          events.warning(
              config.reference(),
              "RolloutFailed",
              "Rollout of " + wanted.name() + " ended: " + wanted.reason());
          stopHooks(wanted, pods);
        }
      }
    }
    if (latest.phase() == Version.Phase.COMPLETE) {
      older.stream()
          .limit(Math.max(0, older.size() - config.spec().revisionHistoryLimit()))
          .filter(version -> version.replicas() == 0 && !version.controller().isDeleting())
          .forEach(
              version ->
                  client.delete(
                      version.controller(),
                      DeleteOptions.EMPTY.withPropagationPolicy("Background")));
    }
    return plan.next();
  }

  private void stopHooks(Version version, List<Pod> pods) {
    pods.stream()
        .filter(
            pod -> version.name().equals(pod.labels().get(Hook.POD_FOR)) && PodFacts.isActive(pod))
        .forEach(client::delete);
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
