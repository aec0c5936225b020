package kemudi.e2e.harness;

import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import kemudi.model.json.JsonReader;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// Stock kubectl, aimed at one namespace of one cluster.
///
/// @param prefix the words that run a command where the cluster can be reached
public record Kubectl(List<String> prefix, String kubeconfig, String namespace) {
  /// Runs kubectl and returns its output. Fails the test if it fails.
  public String run(String... words) {
    return attempt(words).output();
  }

  public Run attempt(String... words) {
    return attemptWithInput("", words);
  }

  public Run attemptWithInput(String input, String... words) {
    return Run.of(aimed("kubectl"), input, words);
  }

  /// Runs stock helm on the same namespace and returns its output. Fails the test if it fails.
  public String helm(String... words) {
    return Run.of(aimed("helm"), "", words).output();
  }

  private List<String> aimed(String client) {
    return Stream.concat(
            prefix.stream(),
            Stream.of(client, "--kubeconfig", kubeconfig, "--namespace", namespace))
        .toList();
  }

  /// Runs a command in a pod, or in one of an object such as `deployment/web`.
  public Run exec(String pod, String... command) {
    return attempt(
        Stream.concat(Stream.of("exec", pod, "--"), Stream.of(command)).toArray(String[]::new));
  }

  public String apply(String manifests) {
    return attemptWithInput(manifests, "apply", "-f", "-").output();
  }

  /// A JSONPath such as `{.status.phase}` of an object such as `pod/web`.
  public String field(String object, String path) {
    return run("get", object, "-o", "jsonpath=" + path);
  }

  public <T extends Resource<T>> T get(ResourceType<T> type, String name) {
    return type.view(JsonReader.readObject(run("get", type.groupResource(), name, "-o", "json")));
  }

  /// The objects that a label selector picks; all of them for "".
  public <T extends Resource<T>> List<T> list(ResourceType<T> type, String selector) {
    return JsonReader.readObject(
            run("get", type.groupResource(), "--selector=" + selector, "-o", "json"))
        .array("items")
        .objects()
        .stream()
        .map(type::view)
        .toList();
  }

  /// Waits for a rollout such as that of `deployment/web`.
  public void awaitRollout(String object) {
    run("rollout", "status", object, "--timeout=120s");
  }

  public Kubectl in(String other) {
    return new Kubectl(prefix, kubeconfig, other);
  }

  /// Makes a namespace with a name of its own, and returns once pods can be made in it.
  public Kubectl inNewNamespace() {
    Kubectl fresh = in("test-" + UUID.randomUUID().toString().substring(0, 8));
    run("create", "namespace", fresh.namespace());
    Eventually.eventually(() -> fresh.run("get", "serviceaccount", "default"));
    return fresh;
  }
}
