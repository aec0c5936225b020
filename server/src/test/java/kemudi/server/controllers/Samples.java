package kemudi.server.controllers;

import java.time.Instant;
import java.util.List;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodIP;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.workload.StatusConditions;

/// Small objects for tests of controllers and the scheduler, all in the namespace `default`.
public final class Samples {
  private Samples() {}

  public static ObjectKey key(String name) {
    return new ObjectKey("default", name);
  }

  /// An object whose other top-level fields are given as YAML.
  public static <T extends Resource<T>> T object(ResourceType<T> type, String name, String yaml) {
    T body =
        type.view(
            YamlReader.readObject("{" + yaml + "}")
                .with("apiVersion", type.apiVersion())
                .with("kind", type.kind()));
    return body.editMetadata(
        metadata -> metadata.withName(name).withNamespace(type.namespaced() ? "default" : ""));
  }

  /// A pod labelled `app`, with these fields in its spec, and one container unless they name any.
  public static Pod pod(String name, String app, String spec) {
    return object(Pod.TYPE, name, "metadata: {labels: {app: " + app + "}}, spec: {" + spec + "}")
        .editSpec(
            own ->
                own.containers().isEmpty()
                    ? own.addToContainers(Container.EMPTY.withName("main").withImage("app:1"))
                    : own);
  }

  /// The `containers` field of a pod that asks for this much CPU.
  public static String cpu(String amount) {
    return "containers: [{name: main, image: 'app:1', resources: {requests: {cpu: '"
        + amount
        + "'}}}]";
  }

  /// A ready node with two cores, labelled `host` with its name.
  public static Node node(String name) {
    return object(
        Node.TYPE,
        name,
        """
        metadata: {labels: {host: %s}},
        status: {allocatable: {cpu: '2', memory: 4Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}]}"""
            .formatted(name));
  }

  public static String template(String app) {
    return "template: {metadata: {labels: {app: "
        + app
        + "}}, spec: {containers: [{name: main, image: 'app:1'}]}}";
  }

  public static Deployment deployment(String name, int replicas) {
    return object(
        Deployment.TYPE,
        name,
        "spec: {replicas: "
            + replicas
            + ", selector: {matchLabels: {app: "
            + name
            + "}}, "
            + template(name)
            + "}");
  }

  public static Deployment withImage(Deployment deployment, String image) {
    return deployment.editSpec(
        spec ->
            spec.editTemplate(
                template ->
                    template.editSpec(
                        pod -> pod.editEachOfContainers(each -> each.withImage(image)))));
  }

  /// The pod as its node would report it once it runs.
  public static Pod running(Pod pod, String address, Instant since) {
    return StatusConditions.set(pod, StatusConditions.of("Ready", "True", "", ""), since)
        .editStatus(
            status ->
                status
                    .withPhase("Running")
                    .withPodIP(address)
                    .withPodIPs(List.of(PodIP.EMPTY.withIp(address))));
  }
}
