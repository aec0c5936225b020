package kemudi.server.kinds.build;

import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildConfigStatus;
import kemudi.model.api.openshift.build.BuildRequest;
import kemudi.model.api.openshift.build.BuildSource;
import kemudi.model.api.openshift.build.BuildSpec;
import kemudi.model.api.openshift.build.BuildStrategy;
import kemudi.model.api.openshift.build.DockerStrategyOptions;
import kemudi.model.api.openshift.build.ImageChangeTriggerStatus;
import kemudi.model.build.BuildImages;
import kemudi.model.build.Builds;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.WriteContext;

/// Makes the next Build of a BuildConfig. The Build is stored before its number is noted, so one
/// that is refused uses up neither a number nor a trigger.
record Instantiation(Client client, InstantSource clock) {
  Build start(BuildConfig config, BuildRequest request, boolean dryRun) {
    if (config.isDeleting() || Builds.isPaused(config)) {
      throw ApiException.badRequest(
          "can't instantiate from BuildConfig " + config.key() + ": BuildConfig is paused");
    }
    // Read before the builder is resolved: an image that comes in between then starts another
    // build.
    List<ImageChangeTriggerStatus> seen = triggerImages(config);
    BuildSpec spec = Builds.specOf(config);
    Optional<String> from =
        Builds.from(spec.strategy())
            .flatMap(image -> BuildImages.input(client, config.namespace(), image));
    if (from.isPresent()) {
      spec = spec.withStrategy(Builds.withFrom(spec.strategy(), from.get()));
    }
    return next(config, requested(spec, request), seen, dryRun);
  }

  /// The `clone` subresource: the same build once more.
  JsonObject repeat(Subresource.Target<Build> target, BuildRequest request, WriteContext write) {
    Build old = target.get();
    BuildSpec spec = requested(old.spec(), request);
    Optional<BuildConfig> config =
        old.controllerKey(BuildConfig.TYPE).flatMap(key -> client.find(BuildConfig.TYPE, key));
    if (config.isPresent()) {
      return next(config.get(), spec, config.get().status().imageChangeTriggers(), write.dryRun())
          .json();
    }
    Build copy =
        Build.TYPE
            .named(new ObjectKey(old.namespace(), ""))
            .editMetadata(
                metadata -> metadata.withGenerateName(old.name() + "-").withLabels(old.labels()))
            .withSpec(spec);
    return (write.dryRun() ? copy : client.create(copy)).json();
  }

  private Build next(
      BuildConfig config, BuildSpec spec, List<ImageChangeTriggerStatus> seen, boolean dryRun) {
    for (long number = config.status().lastVersion() + 1; ; number++) {
      Build build = numbered(config, number).withSpec(spec);
      if (dryRun) {
        return build;
      }
      try {
        Build made = client.create(build);
        BuildConfigStatus status =
            BuildConfigStatus.EMPTY.withLastVersion(number).withImageChangeTriggers(seen);
        client.patch(
            BuildConfig.TYPE,
            config.key(),
            PatchType.MERGE,
            JsonObject.of("status", status.json()));
        return made;
      } catch (ApiException e) {
        if (!e.isAlreadyExists()) {
          throw e;
        }
      }
    }
  }

  private List<ImageChangeTriggerStatus> triggerImages(BuildConfig config) {
    return BuildImages.watchedBy(config).stream()
        .map(
            tag ->
                ImageChangeTriggerStatus.EMPTY
                    .withFrom(tag)
                    .withLastTriggerTime(clock.instant())
                    .withLastTriggeredImageID(
                        BuildImages.input(client, config.namespace(), BuildImages.reference(tag))
                            .orElse("")))
        .toList();
  }

  private static Build numbered(BuildConfig config, long number) {
    return Build.TYPE
        .named(new ObjectKey(config.namespace(), config.name() + "-" + number))
        .editMetadata(
            metadata ->
                metadata
                    .withLabels(config.labels())
                    .putInLabels("buildconfig", config.name())
                    .putInLabels(Builds.CONFIG_NAME, config.name())
                    .putInLabels("openshift.io/build.start-policy", config.spec().runPolicy())
                    .putInAnnotations(Builds.CONFIG_NAME, config.name())
                    .putInAnnotations(Builds.NUMBER, Long.toString(number))
                    .addToOwnerReferences(config.asController()))
        .editStatus(
            status ->
                status.withConfig(
                    ObjectReference.EMPTY
                        .withKind("BuildConfig")
                        .withNamespace(config.namespace())
                        .withName(config.name())));
  }

  /// The spec with what one request changes in it.
  private static BuildSpec requested(BuildSpec spec, BuildRequest request) {
    BuildSource source = spec.source();
    if (request.binary() != null) {
      String asFile = request.binaryOrEmpty().asFile();
      source =
          source
              .withGit(null)
              .editBinary(binary -> asFile.isEmpty() ? binary : binary.withAsFile(asFile));
    } else if (source.binary() != null) {
      throw ApiException.badRequest(
          "this build takes its source from an upload: start it with `oc start-build --from-dir`, `--from-archive` or `--from-file`");
    }
    DockerStrategyOptions options = request.dockerStrategyOptionsOrEmpty();
    BuildStrategy strategy =
        spec.strategy().sourceStrategy() != null
            ? spec.strategy()
                .editSourceStrategy(old -> old.withEnv(merged(old.env(), request.env())))
            : spec.strategy()
                .editDockerStrategy(
                    old ->
                        old.withEnv(merged(old.env(), request.env()))
                            .withBuildArgs(merged(old.buildArgs(), options.buildArgs()))
                            .withNoCache(old.noCache() || options.noCache()));
    return spec.withSource(source)
        .withStrategy(strategy)
        .withRevision(request.revision() == null ? spec.revision() : request.revision())
        .withTriggeredBy(request.triggeredBy());
  }

  private static List<EnvVar> merged(List<EnvVar> usual, List<EnvVar> asked) {
    Map<String, EnvVar> byName = new LinkedHashMap<>();
    Stream.concat(usual.stream(), asked.stream()).forEach(each -> byName.put(each.name(), each));
    return List.copyOf(byName.values());
  }
}
