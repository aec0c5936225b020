package kemudi.app.deploy;

import java.util.Map;
import java.util.Optional;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildSource;
import kemudi.model.api.openshift.build.BuildStrategy;
import kemudi.model.api.openshift.build.DockerBuildStrategy;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.value.IntOrString;
import kemudi.model.value.NameRule;

/// The objects of one deployed app, which all have its name.
public record App(ObjectKey key) {
  /// Leaves room for what its builds and pods add.
  static final int LONGEST_NAME = 48;

  private static final String MANAGED_BY = "app.kubernetes.io/managed-by";
  private static final String US = "kemudi-deploy";
  private static final String PORT_NAME = "http";

  public App {
    if (!NameRule.DNS_LABEL.problems(key.namespace()).isEmpty()) {
      throw new Problem(
          "bad-name",
          "No namespace can be named \"" + key.namespace() + "\"",
          "See `kubectl get namespaces`.");
    }
    if (!key.name().matches("[a-z]([a-z0-9-]*[a-z0-9])?") || key.name().length() > LONGEST_NAME) {
      throw new Problem(
          "bad-name",
          "An app cannot be named \"" + key.name() + "\"",
          "Give --name up to "
              + LONGEST_NAME
              + " small letters, digits and dashes, starting with a letter.");
    }
  }

  static boolean isOurs(Resource<?> object) {
    return US.equals(object.labels().get(MANAGED_BY));
  }

  Map<String, String> selector() {
    return Map.of("app", key.name(), MANAGED_BY, US);
  }

  private <T extends Resource<T>> T labelled(ResourceType<T> type) {
    return type.named(key).editMetadata(metadata -> metadata.withLabels(selector()));
  }

  private ObjectReference tag() {
    return ObjectReference.EMPTY.withKind("ImageStreamTag").withName(key.name() + ":latest");
  }

  /// With no builder, it builds the source's Dockerfile.
  BuildConfig buildConfig(BuildSource source, Optional<String> builder) {
    BuildStrategy strategy =
        builder
            .map(
                image ->
                    BuildStrategy.EMPTY.editSourceStrategy(
                        s2i -> s2i.editFrom(from -> from.withKind("DockerImage").withName(image))))
            .orElse(BuildStrategy.EMPTY.withDockerStrategy(DockerBuildStrategy.EMPTY));
    return labelled(BuildConfig.TYPE)
        .editSpec(
            spec ->
                spec.withSource(source)
                    .withStrategy(strategy)
                    .editOutput(output -> output.withTo(tag())));
  }

  /// The probe keeps the running version until the new one listens. An app that is `built` also
  /// follows its stream, so that a build started in any other way rolls out too.
  Deployment deployment(String image, int port, boolean built) {
    Container container =
        Container.EMPTY
            .withName(key.name())
            .withImage(image)
            .addToPorts(ContainerPort.EMPTY.withName(PORT_NAME).withContainerPort(port))
            .addToEnv(EnvVar.EMPTY.withName("PORT").withValue(Integer.toString(port)))
            .editReadinessProbe(
                probe ->
                    probe
                        .withPeriodSeconds(1)
                        .editTcpSocket(socket -> socket.withPort(IntOrString.of(PORT_NAME))));
    JsonObject trigger =
        JsonObject.of("from", tag().json())
            .with(
                "fieldPath",
                "spec.template.spec.containers[?(@.name==\"" + key.name() + "\")].image");
    return labelled(Deployment.TYPE)
        .editMetadata(
            metadata ->
                built
                    ? metadata.putInAnnotations(
                        "image.openshift.io/triggers", JsonArray.of(trigger).toString())
                    : metadata)
        .editSpec(
            spec ->
                spec.editSelector(selector -> selector.withMatchLabels(selector()))
                    .editTemplate(
                        template ->
                            template
                                .editMetadata(metadata -> metadata.withLabels(selector()))
                                .editSpec(pod -> pod.addToContainers(container))));
  }

  Service service() {
    return labelled(Service.TYPE)
        .editSpec(
            spec ->
                spec.withType("NodePort")
                    .withSelector(selector())
                    .addToPorts(
                        ServicePort.EMPTY
                            .withName(PORT_NAME)
                            .withProtocol("TCP")
                            .withPort(80)
                            .withTargetPort(IntOrString.of(PORT_NAME))));
  }

  /// Applies an object, so that what its user has added to it since stays.
  static <T extends Resource<T>> T apply(Client client, T object) {
    return object
        .resourceType()
        .view(
            client.send(
                Call.of(Verb.PATCH, object.resourceType(), object.key())
                    .withPatch(PatchType.APPLY, object.json())
                    .withParameter("fieldManager", US)
                    .withParameter("force", "true")));
  }
}
