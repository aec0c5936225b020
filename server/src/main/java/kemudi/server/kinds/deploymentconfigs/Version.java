package kemudi.server.kinds.deploymentconfigs;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;

/// One version of a DeploymentConfig: the ReplicationController `NAME-N`, whose annotations hold
/// the state of its rollout.
public record Version(ReplicationController controller) {
  /// A label of the controllers, and an annotation of them and their pods.
  public static final String CONFIG_NAME = "openshift.io/deployment-config.name";

  private static final String NUMBER = "openshift.io/deployment-config.latest-version";
  private static final String PHASE = "openshift.io/deployment.phase";
  private static final String REASON = "openshift.io/deployment.status-reason";
  private static final String CANCELLED = "openshift.io/deployment.cancelled";
  private static final String CONFIG = "openshift.io/encoded-deployment-config";
  private static final String PROGRESSED = "kemudi.io/progressed-at";

  /// `oc rollout retry` sets a failed version back to [#NEW].
  public enum Phase {
    NEW,
    RUNNING,
    COMPLETE,
    FAILED;

    String word() {
      return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
  }

  /// The controller for a config's latest version, with no replicas yet.
  public static Version latestOf(DeploymentConfig config) {
    String number = Long.toString(config.status().latestVersion());
    String name = config.name() + "-" + number;
    Map<String, String> marks = Map.of("deploymentconfig", config.name(), "deployment", name);
    DeploymentConfig encoded =
        DeploymentConfig.TYPE
            .named(config.key())
            .withSpec(config.spec())
            .editStatus(
                status ->
                    status
                        .withLatestVersion(config.status().latestVersion())
                        .withDetails(config.status().details()));
    return new Version(
        ReplicationController.TYPE
            .named(new ObjectKey(config.namespace(), name))
            .editMetadata(
                metadata ->
                    metadata
                        .withLabels(config.labels())
                        .putInLabels(CONFIG_NAME, config.name())
                        .addToOwnerReferences(config.asController())
                        .withAnnotations(
                            Map.of(
                                CONFIG_NAME,
                                config.name(),
                                NUMBER,
                                number,
                                PHASE,
                                Phase.NEW.word(),
                                REASON,
                                config.status().detailsOrEmpty().message(),
                                CONFIG,
                                encoded.json().toString())))
            .editSpec(
                spec ->
                    spec.withReplicas(0)
                        .withMinReadySeconds(config.spec().minReadySeconds())
                        .withSelector(joined(config.spec().selector(), marks))
                        .withTemplate(
                            config
                                .spec()
                                .templateOrEmpty()
                                .editMetadata(
                                    metadata ->
                                        metadata
                                            .withLabels(joined(metadata.labels(), marks))
                                            .withAnnotations(
                                                joined(
                                                    metadata.annotations(),
                                                    Map.of(
                                                        CONFIG_NAME,
                                                        config.name(),
                                                        NUMBER,
                                                        number,
                                                        "openshift.io/deployment.name",
                                                        name)))))));
  }

  private static Map<String, String> joined(Map<String, String> first, Map<String, String> second) {
    Map<String, String> both = new HashMap<>(first);
    both.putAll(second);
    return both;
  }

  /// A config's versions, oldest first, with those that an earlier config of its name has left.
  public static List<Version> allOf(DeploymentConfig config, Client client) {
    return client
        .list(
            ReplicationController.TYPE,
            Query.in(config.namespace())
                .withLabels(Selector.of(Map.of(CONFIG_NAME, config.name()))))
        .items()
        .stream()
        .filter(
            controller -> controller.controller().isEmpty() || controller.isControlledBy(config))
        .map(Version::new)
        .filter(version -> version.number() > 0)
        .sorted(Comparator.comparingLong(Version::number))
        .toList();
  }

  public String name() {
    return controller.name();
  }

  /// 0 if it has none.
  public long number() {
    return annotation(NUMBER).matches("\\d{1,15}") ? Long.parseLong(annotation(NUMBER)) : 0;
  }

  public Phase phase() {
    return Stream.of(Phase.values())
        .filter(phase -> phase.word().equals(annotation(PHASE)))
        .findFirst()
        .orElse(Phase.NEW);
  }

  public boolean isOver() {
    return phase() == Phase.COMPLETE || phase() == Phase.FAILED;
  }

  public boolean isCancelled() {
    return annotation(CANCELLED).equals("true");
  }

  public String reason() {
    return annotation(REASON);
  }

  public int replicas() {
    return controller.spec().replicasOr(0);
  }

  public int available() {
    return Math.min(replicas(), controller.status().availableReplicas());
  }

  /// The config as it was when this version began.
  public DeploymentConfig config() {
    try {
      return new DeploymentConfig(JsonReader.readObject(annotation(CONFIG)));
    } catch (MalformedException _) {
      return DeploymentConfig.TYPE.empty();
    }
  }

  /// When its rollout last took a step.
  public Instant progressed() {
    try {
      return Instant.parse(annotation(PROGRESSED));
    } catch (DateTimeParseException _) {
      return controller.metadata().creationTimestampOr(Instant.EPOCH);
    }
  }

  public Version progressedAt(Instant now) {
    return annotated(PROGRESSED, now.toString());
  }

  public Version in(Phase phase) {
    return annotated(PHASE, phase.word());
  }

  public Version failed(String why) {
    return in(Phase.FAILED).annotated(REASON, why);
  }

  public Version cancelled(String why) {
    return failed(why).annotated(CANCELLED, "true");
  }

  public Version scaledTo(int replicas) {
    return new Version(controller.editSpec(spec -> spec.withReplicas(replicas)));
  }

  private String annotation(String key) {
    return controller.annotations().getOrDefault(key, "");
  }

  private Version annotated(String key, String value) {
    return new Version(controller.editMetadata(metadata -> metadata.putInAnnotations(key, value)));
  }
}
