package kemudi.e2e.api;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.PodFacts;

/// A namespace in which the test acts for the nodes.
record Stage(Kubectl kubectl) {
  static final String TEMPLATE =
      "template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: v1}]}}";
  static final String SET = "selector: {matchLabels: {app: a}}, " + TEMPLATE;

  /// Makes an object such as `apps/v1 Deployment`, whose other top-level fields are given as YAML.
  void create(String type, String name, String fields) {
    attempt(type, name, fields).output();
  }

  Run attempt(String type, String name, String fields) {
    String[] words = type.split(" ", -1);
    return kubectl.attemptWithInput(
        "---\n{apiVersion: %s, kind: %s, metadata: {name: %s, labels: {app: a}}, %s}"
            .formatted(words[0], words[1], name, fields),
        "create",
        "-f",
        "-");
  }

  void patch(String object, String yaml) {
    kubectl.run("patch", object, "--type=merge", "-p", yaml);
  }

  void patchStatus(String object, String fields) {
    kubectl.run("patch", object, "--subresource=status", "-p", "status: {" + fields + "}");
  }

  void ready(String pod, boolean ready) {
    patchStatus(
        "pod/" + pod,
        "phase: Running, conditions: [{type: Ready, status: '%s', lastTransitionTime: '2020-01-01T00:00:00Z'}]"
            .formatted(ready ? "True" : "False"));
  }

  void readyAll() {
    pods().stream().filter(pod -> !PodFacts.isReady(pod)).forEach(pod -> ready(pod.name(), true));
  }

  void exit(String pod, int code) {
    patchStatus(
        "pod/" + pod,
        "phase: %s, containerStatuses: [{name: c, state: {terminated: {exitCode: %d, finishedAt: '2020-01-01T00:00:00Z'}}}]"
            .formatted(code == 0 ? "Succeeded" : "Failed", code));
  }

  /// The pods that have not ended, by name.
  List<Pod> pods() {
    return kubectl.list(Pod.TYPE, "").stream().filter(PodFacts::isActive).toList();
  }

  List<String> awaitPods(int count) {
    eventually(() -> assertThat(pods()).hasSize(count));
    return pods().stream().map(Pod::name).toList();
  }

  /// Waits until the pods have these images, in any order.
  void awaitImages(String... images) {
    eventually(
        () ->
            assertThat(pods())
                .map(pod -> pod.spec().containers().getFirst().image())
                .containsExactlyInAnyOrder(images));
  }

  void await(String object, String path, String expected) {
    eventually(() -> assertThat(kubectl.field(object, path)).isEqualTo(expected));
  }

  void awaitReason(String object, String condition, String reason) {
    await(object, "{.status.conditions[?(@.type=='" + condition + "')].reason}", reason);
  }

  /// Waits until the controller has acted on the object's latest spec.
  void awaitObserved(String object) {
    await(object, "{.status.observedGeneration}", kubectl.field(object, "{.metadata.generation}"));
  }
}
