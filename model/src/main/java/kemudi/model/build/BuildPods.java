package kemudi.model.build;

import java.util.Optional;
import kemudi.model.api.core.Pod;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.json.JsonReader;

/// The shape of a build's pod, which the build controller writes and the node reads.
///
/// The node gives the [#CONTAINER] of a pod that has the [#ORDER] annotation the machine's programs
/// and the power to make containers. Admission therefore lets nobody but [#CONTROLLER] write that
/// annotation, and nobody change or enter a pod that has it.
public final class BuildPods {
  /// Holds the whole Build, with each of its images resolved to a name.
  public static final String ORDER = "kemudi/build";

  public static final String CONTROLLER = "system:build-controller";
  public static final String CONTAINER = "build";

  /// With the value `true`, this label of a namespace exempts its builds from Pod Security.
  public static final String TRUSTED = "kemudi/trust-builds";

  /// Every node has this image, and it holds nothing but an init.
  public static final String IMAGE = "localhost/kemudi/sandbox:1";

  /// The variables of the container that carry the strategy's `env` and `buildArgs`, by position.
  /// Under their own names they would steer git and buildah.
  public static final String ENV_PREFIX = "BUILD_ENV_";

  public static final String ARG_PREFIX = "BUILD_ARG_";

  /// Names of the pod's volumes, each mounted at its [#path].
  public static final String WORK = "work";

  public static final String SETTINGS = "settings";
  public static final String UPLOAD = "upload";
  public static final String ACCOUNT = "account";
  public static final String SOURCE_SECRET = "source-secret";

  /// With a number, the volumes of registry logins, and of the files to add to the source.
  public static final String LOGIN = "login-";

  public static final String INPUT = "input-";

  private BuildPods() {}

  public static String path(String volume) {
    return "/build/" + volume;
  }

  /// The Build that a pod is to run, if it is a build's pod.
  public static Optional<Build> order(Pod pod) {
    return Optional.ofNullable(pod.annotations().get(ORDER))
        .map(text -> Build.TYPE.view(JsonReader.readObject(text)));
  }
}
