package kemudi.node.pods.statics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Toleration;
import kemudi.model.api.core.Volume;
import kemudi.model.api.core.VolumeMount;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.MalformedException;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Normalizer;
import kemudi.model.value.NameRule;
import kemudi.model.workload.defaults.PodDefaults;

/// Reads a file's pods, and makes them what the API would have made them.
final class PodManifest {
  static final String HASH = "kubernetes.io/config.hash";
  static final String FILE = "kemudi.io/manifest";

  /// The keys by which a spec names something of the API, which a static pod must do without.
  private static final Set<String> REFERENCES =
      Set.of(
          "serviceAccount",
          "serviceAccountName",
          "serviceAccountToken",
          "imagePullSecrets",
          "secret",
          "secretRef",
          "secretKeyRef",
          "configMap",
          "configMapRef",
          "configMapKeyRef",
          "persistentVolumeClaim",
          "ephemeral",
          "resourceClaims");

  private PodManifest() {}

  /// Returns pods that have no uid yet, or throws a [MalformedException].
  static List<Pod> read(byte[] content, String node, Consumer<String> warnings) {
    List<Pod> pods = new ArrayList<>();
    for (Json document :
        YamlReader.readAll(
            content, path -> warnings.accept(path + " is given twice, and the last one counts"))) {
      require(
          document instanceof JsonObject,
          "it is not a manifest, which begins with apiVersion and kind");
      JsonObject object = (JsonObject) document;
      boolean list = Set.of("List", "PodList").contains(object.string("kind"));
      (list ? object.array("items").objects() : List.of(object))
          .forEach(each -> pods.add(pod(each, node, warnings)));
    }
    require(!pods.isEmpty(), "it describes no pod");
    return pods;
  }

  private static Pod pod(JsonObject json, String node, Consumer<String> warnings) {
    require(
        json.string("kind").equals("Pod") && json.string("apiVersion").equals("v1"),
        "it must have apiVersion v1 and kind Pod, not \""
            + json.string("apiVersion")
            + "\" and \""
            + json.string("kind")
            + "\"");
    Pod given =
        Pod.TYPE.view(
            Normalizer.normalize(
                json.without("status"),
                BuiltInSchemas.named(Pod.TYPE.definition()),
                path -> warnings.accept("the unknown field " + path + " is ignored")));
    requireName("metadata.name", given.name(), NameRule.DNS_SUBDOMAIN);
    ObjectKey key =
        new ObjectKey(
            given.namespace().isEmpty() ? "default" : given.namespace(), given.name() + "-" + node);
    requireName("metadata.name with the node's", key.name(), NameRule.DNS_SUBDOMAIN);
    requireName("metadata.namespace", key.namespace(), NameRule.DNS_LABEL);
    // Nobody could evict it, so its mirror must not be evicted either.
    PodSpec spec =
        PodDefaults.of(given.spec())
            .withNodeName(node)
            .addToTolerations(Toleration.EMPTY.withOperator("Exists").withEffect("NoExecute"));
    check(spec);
    Map<String, String> annotations = new TreeMap<>(given.annotations());
    annotations
        .keySet()
        .removeIf(name -> name.startsWith("kubernetes.io/config.") || name.equals(FILE));
    annotations.put("kubernetes.io/config.source", "file");
    Pod pod =
        Pod.TYPE
            .named(key)
            .editMetadata(
                metadata -> metadata.withLabels(given.labels()).withAnnotations(annotations))
            .withSpec(spec);
    return pod.editMetadata(
        metadata -> metadata.putInAnnotations(HASH, hash(pod.json().toString())));
  }

  static String hash(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
  }

  /// What the node relies on. The API checks the rest when it is given the mirror pod.
  private static void check(PodSpec spec) {
    require(!spec.containers().isEmpty(), "spec.containers is empty");
    require(spec.ephemeralContainers().isEmpty(), "a static pod cannot have ephemeralContainers");
    requireOneOf("restartPolicy", spec.restartPolicy(), "Always", "OnFailure", "Never");
    requireOneOf(
        "dnsPolicy",
        spec.dnsPolicy(),
        "ClusterFirst",
        "ClusterFirstWithHostNet",
        "Default",
        "None");
    Set<String> volumes = new HashSet<>();
    for (Volume volume : spec.volumes()) {
      requireName("a volume's name", volume.name(), NameRule.DNS_LABEL);
      require(volumes.add(volume.name()), "two volumes are named " + volume.name());
      require(
          volume.hostPath() == null || !volume.hostPathOrEmpty().path().isEmpty(),
          "volume " + volume.name() + " has no path");
    }
    Set<String> names = new HashSet<>();
    for (Container container :
        Stream.concat(spec.initContainers().stream(), spec.containers().stream()).toList()) {
      requireName("a container's name", container.name(), NameRule.DNS_LABEL);
      require(names.add(container.name()), "two containers are named " + container.name());
      check(container, volumes);
    }
    requireNoReference(spec.json().without("nodeSelector"));
  }

  private static void check(Container container, Set<String> volumes) {
    String who = "container " + container.name();
    require(!container.image().isBlank(), who + " has no image");
    requireOneOf("imagePullPolicy", container.imagePullPolicy(), "Always", "IfNotPresent", "Never");
    for (VolumeMount mount : container.volumeMounts()) {
      require(
          volumes.contains(mount.name()),
          who + " mounts \"" + mount.name() + "\", which is not among the volumes");
      require(!mount.mountPath().isEmpty(), who + " has a mount with no mountPath");
    }
    for (ContainerPort port : container.ports()) {
      require(
          port.containerPort() > 0
              && port.containerPort() <= 65535
              && port.hostPort() >= 0
              && port.hostPort() <= 65535,
          who + " has a port outside 1 to 65535");
      requireOneOf(
          "protocol", port.protocol().isEmpty() ? "TCP" : port.protocol(), "TCP", "UDP", "SCTP");
    }
  }

  private static void requireNoReference(Json value) {
    if (value instanceof JsonArray array) {
      array.items().forEach(PodManifest::requireNoReference);
    } else if (value instanceof JsonObject object) {
      object.forEach(
          (key, inner) -> {
            require(
                !REFERENCES.contains(key) || inner.equals(Json.of("")),
                "a static pod runs without the API, and so cannot use " + key);
            requireNoReference(inner);
          });
    }
  }

  private static void requireOneOf(String field, String value, String... allowed) {
    require(
        List.of(allowed).contains(value),
        field + " is \"" + value + "\", and must be one of " + String.join(", ", allowed));
  }

  private static void requireName(String what, String name, NameRule rule) {
    require(
        rule.accepts(name),
        what + " is \"" + name + "\": " + String.join(", ", rule.problems(name)));
  }

  private static void require(boolean holds, String complaint) {
    if (!holds) {
      throw new MalformedException(complaint);
    }
  }
}
