package kemudi.server.controllers.builds;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildRequest;
import kemudi.model.api.openshift.build.BuildTriggerCause;
import kemudi.model.api.openshift.build.ImageStreamTagReference;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.build.BuildImages;
import kemudi.model.build.Builds;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.image.PullSpecs;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;

/// Fires the config and image triggers of BuildConfigs, and keeps their history short.
public final class BuildConfigController implements Component {
  private final Client client;
  private final Informer<BuildConfig> configs;
  private final Informer<Build> builds;
  private final Informer<ImageStream> streams;
  private final Index<ObjectKey, BuildConfig> byStream;
  private final Index<String, Build> byConfig;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;

  public BuildConfigController(ServerContext context) {
    client = context.client();
    configs = context.informers().of(BuildConfig.TYPE);
    builds = context.informers().of(Build.TYPE);
    streams = context.informers().of(ImageStream.TYPE);
    byStream = configs.index("streams", BuildConfigController::streamsOf);
    byConfig = builds.byControllerUid();
    queue = new WorkQueue<>("buildconfig-controller", context.timers());
    events = new EventRecorder(client, context.timers(), "buildconfig-controller", "");
  }

  private static List<ObjectKey> streamsOf(BuildConfig config) {
    return Stream.concat(
            Builds.from(config.spec().strategy()).stream(),
            BuildImages.watchedBy(config).stream().map(BuildImages::reference))
        .flatMap(from -> PullSpecs.streamOf(from, config.namespace()).stream())
        .toList();
  }

  @Override
  public void start() {
    configs.onChange(config -> queue.add(config.key()));
    builds.onChange(build -> build.controllerKey(BuildConfig.TYPE).ifPresent(queue::add));
    streams.onChange(
        stream -> byStream.get(stream.key()).forEach(config -> queue.add(config.key())));
    queue.serve(
        2,
        key -> {
          // Not the informer's copy, which may not yet show the build that the last pass started.
          client
              .find(BuildConfig.TYPE, key)
              .filter(config -> !config.isDeleting())
              .ifPresent(this::reconcile);
          return Next.DONE;
        });
  }

  private void reconcile(BuildConfig config) {
    prune(config, config.spec().successfulBuildsHistoryLimit(), true);
    prune(config, config.spec().failedBuildsHistoryLimit(), false);
    if (config.spec().source().binary() == null && !Builds.isPaused(config)) {
      cause(config).ifPresent(cause -> instantiate(config, cause));
    }
  }

  private Optional<BuildTriggerCause> cause(BuildConfig config) {
    for (ImageStreamTagReference tag : BuildImages.watchedBy(config)) {
      ObjectReference from = BuildImages.reference(tag);
      Optional<String> fresh =
          BuildImages.input(client, config.namespace(), from)
              .filter(
                  image ->
                      config.status().imageChangeTriggers().stream()
                          .noneMatch(
                              seen ->
                                  seen.from().equals(tag)
                                      && seen.lastTriggeredImageID().equals(image)));
      if (fresh.isPresent()) {
        return Optional.of(
            BuildTriggerCause.EMPTY
                .withMessage("Image change")
                .editImageChangeBuild(change -> change.withFromRef(from).withImageID(fresh.get())));
      }
    }
    return config.status().lastVersion() == 0
            && config.spec().triggers().stream()
                .anyMatch(trigger -> trigger.type().equals("ConfigChange"))
        ? Optional.of(BuildTriggerCause.EMPTY.withMessage("Build configuration change"))
        : Optional.empty();
  }

  private void instantiate(BuildConfig config, BuildTriggerCause cause) {
    Optional<ObjectReference> missing =
        Builds.from(config.spec().strategy())
            .filter(from -> BuildImages.input(client, config.namespace(), from).isEmpty());
    if (missing.isPresent()) { // it often comes a moment later, from the same manifest
      events.warning(
          config.reference(),
          "BuildConfigInstantiateFailed",
          "Waiting for image %s in namespace %s"
              .formatted(
                  missing.get().name(),
                  BuildImages.namespaceOf(missing.get(), config.namespace())));
      return;
    }
    try {
      client.create(
          BuildConfig.TYPE,
          config.key(),
          "instantiate",
          BuildRequest.TYPE.named(config.key()).addToTriggeredBy(cause));
    } catch (ApiException e) {
      if (!e.hasCause("NamespaceTerminating")) {
        events.warning(config.reference(), "BuildConfigInstantiateFailed", e.getMessage());
        throw e;
      }
    }
  }

  private void prune(BuildConfig config, int limit, boolean successful) {
    byConfig.get(config.uid()).stream()
        .filter(
            build ->
                build.namespace().equals(config.namespace())
                    && Builds.hasEnded(build)
                    && !build.isDeleting())
        .filter(build -> build.status().phase().equals(Builds.COMPLETE) == successful)
        .sorted(Comparator.comparingLong(Builds::number).reversed())
        .skip(limit)
        .forEach(client::delete);
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
