package kemudi.model.build;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildSpec;
import kemudi.model.api.openshift.build.BuildStrategy;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Listing;
import kemudi.model.client.Query;
import kemudi.model.client.Watch;
import kemudi.model.object.ObjectKey;

/// Facts about Builds, with the labels and phases that `oc` reads.
public final class Builds {
  public static final String NEW = "New";
  public static final String PENDING = "Pending";
  public static final String RUNNING = "Running";
  public static final String COMPLETE = "Complete";
  public static final String FAILED = "Failed";
  public static final String ERROR = "Error";
  public static final String CANCELLED = "Cancelled";

  /// Label and annotation: the BuildConfig that a Build was made from.
  public static final String CONFIG_NAME = "openshift.io/build-config.name";

  /// Label and annotation: the Build that a pod runs.
  public static final String BUILD_NAME = "openshift.io/build.name";

  public static final String NUMBER = "openshift.io/build.number";
  public static final String POD_NAME = "openshift.io/build.pod-name";

  private static final int LONGEST_LABEL = 63;

  private Builds() {}

  public static boolean hasEnded(Build build) {
    return Set.of(COMPLETE, FAILED, ERROR, CANCELLED).contains(build.status().phase());
  }

  public static boolean hasStartedOrEnded(Build build) {
    return build.status().phase().equals(RUNNING) || hasEnded(build);
  }

  public static boolean isPaused(BuildConfig config) {
    return "true".equals(config.annotations().get("openshift.io/build-config.paused"));
  }

  public static ObjectKey podKey(Build build) {
    return new ObjectKey(build.namespace(), build.name() + "-build");
  }

  /// As much of a name as a label can hold.
  public static String labelValue(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_LABEL)).replaceFirst("[.-]+$", "");
  }

  /// Its place among the Builds of its BuildConfig, or 0.
  public static long number(Build build) {
    String text = build.annotations().getOrDefault(NUMBER, "");
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
  }

  /// The part of a BuildConfig that each of its Builds gets.
  public static BuildSpec specOf(BuildConfig config) {
    return new BuildSpec(
        config
            .spec()
            .json()
            .without("triggers")
            .without("runPolicy")
            .without("successfulBuildsHistoryLimit")
            .without("failedBuildsHistoryLimit"));
  }

  /// The builder image, or the image that replaces a Dockerfile's last `FROM`.
  public static Optional<ObjectReference> from(BuildStrategy strategy) {
    return Optional.ofNullable(
        strategy.sourceStrategy() != null
            ? strategy.sourceStrategyOrEmpty().from()
            : strategy.dockerStrategyOrEmpty().from());
  }

  /// The same strategy, starting from the image of this name.
  public static BuildStrategy withFrom(BuildStrategy strategy, String image) {
    ObjectReference from = ObjectReference.EMPTY.withKind("DockerImage").withName(image);
    return strategy.sourceStrategy() != null
        ? strategy.editSourceStrategy(source -> source.withFrom(from))
        : strategy.editDockerStrategy(docker -> docker.withFrom(from));
  }

  public static List<EnvVar> env(BuildStrategy strategy) {
    return strategy.sourceStrategy() != null
        ? strategy.sourceStrategyOrEmpty().env()
        : strategy.dockerStrategyOrEmpty().env();
  }

  /// Follows a Build until it satisfies a condition, or until the thread is interrupted.
  public static Build await(Client client, ObjectKey key, Predicate<Build> condition)
      throws InterruptedException {
    Query query = Query.in(key.namespace()).withField("metadata.name", key.name());
    while (true) {
      Listing<Build> listed = client.list(Build.TYPE, query);
      Build build =
          listed.items().stream()
              .findFirst()
              .orElseThrow(() -> ApiException.notFound(Build.TYPE, key.name()));
      if (condition.test(build)) {
        return build;
      }
      try (Watch watch = client.watch(Build.TYPE, query, listed.resourceVersion())) {
        watch.next();
      }
    }
  }
}
