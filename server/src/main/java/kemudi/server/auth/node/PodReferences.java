package kemudi.server.auth.node;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.json.JsonObject;

/// The other objects of its namespace that a pod needs in order to run, by name.
public final class PodReferences {
  private PodReferences() {}

  public static List<String> secrets(Pod pod) {
    return names(
        each(pod.spec().json(), "imagePullSecrets").map(secret -> secret.string("name")),
        environment(pod, "secretRef", "secretKeyRef"),
        projections(pod).map(source -> source.object("secret").string("name")),
        volumes(pod)
            .flatMap(volume -> volume.keys().stream().map(volume::object))
            .flatMap(
                source ->
                    Stream.of(
                        source.string("secretName"),
                        source.object("secretRef").string("name"),
                        source.object("nodePublishSecretRef").string("name"))));
  }

  static List<String> configMaps(Pod pod) {
    return names(
        environment(pod, "configMapRef", "configMapKeyRef"),
        Stream.concat(volumes(pod), projections(pod))
            .map(source -> source.object("configMap").string("name")));
  }

  static List<String> claims(Pod pod) {
    return names(
        volumes(pod)
            .map(
                volume ->
                    volume.has("ephemeral")
                        ? pod.name() + "-" + volume.string("name")
                        : volume.object("persistentVolumeClaim").string("claimName")));
  }

  /// The audience of each token that is projected into the pod; "" stands for the API.
  public static List<String> tokenAudiences(Pod pod) {
    return projections(pod)
        .filter(source -> source.has("serviceAccountToken"))
        .map(source -> source.object("serviceAccountToken").string("audience"))
        .toList();
  }

  /// Whether the pod only shows a static pod that a node runs from a file.
  public static boolean isMirror(Pod pod) {
    return pod.annotations().containsKey("kubernetes.io/config.mirror");
  }

  private static Stream<String> environment(Pod pod, String wholeReference, String keyReference) {
    return Stream.of("initContainers", "containers", "ephemeralContainers")
        .flatMap(list -> each(pod.spec().json(), list))
        .flatMap(
            container ->
                Stream.concat(
                    each(container, "envFrom").map(source -> source.object(wholeReference)),
                    each(container, "env")
                        .map(variable -> variable.object("valueFrom").object(keyReference))))
        .map(reference -> reference.string("name"));
  }

  private static Stream<JsonObject> volumes(Pod pod) {
    return each(pod.spec().json(), "volumes");
  }

  private static Stream<JsonObject> projections(Pod pod) {
    return volumes(pod).flatMap(volume -> each(volume.object("projected"), "sources"));
  }

  private static Stream<JsonObject> each(JsonObject owner, String list) {
    return owner.array(list).objects().stream();
  }

  @SafeVarargs
  private static List<String> names(Stream<String>... sources) {
    Set<String> names = new LinkedHashSet<>();
    for (Stream<String> source : sources) {
      source.filter(name -> !name.isEmpty()).forEach(names::add);
    }
    return List.copyOf(names);
  }
}
