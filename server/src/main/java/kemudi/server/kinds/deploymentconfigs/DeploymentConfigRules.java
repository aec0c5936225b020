package kemudi.server.kinds.deploymentconfigs;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.api.openshift.apps.DeploymentConfigSpec;
import kemudi.model.api.openshift.apps.DeploymentTriggerImageChangeParams;
import kemudi.model.api.openshift.apps.DeploymentTriggerPolicy;
import kemudi.model.client.Client;
import kemudi.model.image.PullSpecs;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.kinds.apps.Workloads;
import kemudi.server.kinds.pod.spec.PodTemplates;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

public final class DeploymentConfigRules implements KindRules<DeploymentConfig> {
  private static final String HISTORY_LIMIT = "revisionHistoryLimit";

  /// `NAME-N` is a label's value, which has at most 63 characters.
  private static final int LONGEST_NAME = 58;

  private final Requests requests;

  public DeploymentConfigRules(Client client, Subresource.Connector<Pod> podLog) {
    this.requests = new Requests(client, podLog);
  }

  @Override
  public ResourceType<DeploymentConfig> type() {
    return DeploymentConfig.TYPE;
  }

  @Override
  public Traits traits() {
    return Workloads.traits("dc").with(Trait.HIDDEN);
  }

  /// Unlike elsewhere, an empty list of triggers differs from none, and so does a limit of 0.
  @Override
  public JsonObject normalize(JsonObject body, Consumer<String> unknownFields) {
    JsonObject given = body.object("spec");
    return KindRules.super
        .normalize(body, unknownFields)
        .edit(
            "spec",
            spec ->
                spec.with(
                        "triggers",
                        JsonArray.EMPTY.equals(given.get("triggers"))
                            ? JsonArray.EMPTY
                            : spec.get("triggers"))
                    .with(
                        HISTORY_LIMIT,
                        Json.of(0).equals(given.get(HISTORY_LIMIT))
                            ? Json.of(0)
                            : spec.get(HISTORY_LIMIT)));
  }

  @Override
  public DeploymentConfig withDefaults(DeploymentConfig config) {
    DeploymentConfigSpec spec = config.spec().editStrategy(Strategies::withDefaults);
    if (!(spec.json().get("triggers") instanceof JsonArray)) {
      spec = spec.addToTriggers(DeploymentTriggerPolicy.EMPTY.withType(Triggers.CONFIG_CHANGE));
    } else if (!spec.triggers().isEmpty()) {
      spec =
          spec.editEachOfTriggers(
              trigger ->
                  trigger.imageChangeParams() == null
                      ? trigger
                      : trigger.editImageChangeParams(
                          params ->
                              params.editFrom(
                                  from ->
                                      from.kind().isEmpty()
                                          ? from.withKind(PullSpecs.STREAM_TAG)
                                          : from)));
    }
    if (!spec.json().has(HISTORY_LIMIT)) {
      spec = spec.withRevisionHistoryLimit(10);
    }
    if (spec.template() != null) {
      spec =
          spec.editTemplate(PodTemplates::withDefaults)
              .withSelector(
                  spec.selector().isEmpty()
                      ? spec.templateOrEmpty().metadata().labels()
                      : spec.selector());
    }
    return config.withSpec(spec);
  }

  @Override
  public DeploymentConfig prepareCreate(DeploymentConfig config, WriteContext context) {
    return config.editSpec(
        spec -> spec.template() == null ? spec : spec.editTemplate(PodTemplates.prepare(context)));
  }

  @Override
  public DeploymentConfig prepareUpdate(
      DeploymentConfig config, DeploymentConfig old, WriteContext context) {
    DeploymentConfig prepared = prepareCreate(config, context);
    return prepared.annotations().containsKey(Requests.ROLL_OUT)
        ? Triggers.nextVersion(prepared, Triggers.manual())
            .editMetadata(metadata -> metadata.removeFromAnnotations(Requests.ROLL_OUT))
        : prepared;
  }

  @Override
  public void validateCreate(DeploymentConfig config, FieldErrors errors) {
    errors.at("metadata", "name").requireAtMostBytes(config.name(), LONGEST_NAME);
  }

  @Override
  public void validate(DeploymentConfig config, FieldErrors errors) {
    DeploymentConfigSpec spec = config.spec();
    FieldErrors at = errors.at("spec");
    at.at("replicas").requireNonNegative(spec.replicas());
    at.at("minReadySeconds").requireNonNegative(spec.minReadySeconds());
    at.at(HISTORY_LIMIT).requireNonNegative(spec.revisionHistoryLimit());
    at.at("triggers").each(spec.triggers(), DeploymentConfigRules::validate);
    if (spec.selector().isEmpty()) {
      at.at("selector").required("");
    }
    PodTemplateSpec template = spec.template();
    if (template == null) {
      at.at("template").required("");
      return;
    }
    Strategies.validate(spec.strategy(), template.spec(), at.at("strategy"));
    Workloads.selects(Selector.of(spec.selector()), template, at.at("template"));
    Workloads.runsForever(template, "DeploymentConfig", at.at("template"));
    // A container that a trigger will give its image needs none yet.
    List<String> triggered =
        Triggers.images(config).stream()
            .flatMap(trigger -> trigger.containerNames().stream())
            .toList();
    UnaryOperator<Container> filled =
        container ->
            triggered.contains(container.name()) ? container.withImage("unset") : container;
    PodTemplates.validate(
        template.editSpec(pod -> pod.editEachOfContainers(filled).editEachOfInitContainers(filled)),
        at.at("template"));
  }

  private static void validate(DeploymentTriggerPolicy trigger, FieldErrors errors) {
    errors.at("type").requireOneOf(trigger.type(), Triggers.CONFIG_CHANGE, Triggers.IMAGE_CHANGE);
    if (trigger.type().equals(Triggers.IMAGE_CHANGE)) {
      DeploymentTriggerImageChangeParams params = trigger.imageChangeParamsOrEmpty();
      FieldErrors at = errors.at("imageChangeParams");
      at.at("from", "kind").requireOneOf(params.from().kind(), PullSpecs.STREAM_TAG);
      at.at("from", "name").requireSet(params.from().name());
      if (params.containerNames().isEmpty()) {
        at.at("containerNames").required("");
      }
    }
  }

  @Override
  public List<String> warnings(DeploymentConfig config) {
    return PodTemplates.warnings(config.spec().templateOrEmpty(), "spec.template");
  }

  @Override
  public List<Subresource<DeploymentConfig>> subresources() {
    List<Subresource<DeploymentConfig>> all = new ArrayList<>(requests.subresources());
    all.add(Subresource.status());
    all.add(
        new Subresource.Scaling<>(
            config ->
                Workloads.scale(
                    config.spec().replicas(),
                    config.status().replicas(),
                    Selector.of(config.spec().selector())),
            (config, replicas) -> config.editSpec(spec -> spec.withReplicas(replicas))));
    return all;
  }

  @Override
  public List<Column<DeploymentConfig>> columns() {
    return List.of(
        Column.objectName(),
        Column.number("Revision", config -> config.status().latestVersion()),
        Column.number("Desired", config -> config.spec().replicas()),
        Column.number("Current", config -> config.status().updatedReplicas()),
        Column.text(
            "Triggered By",
            config ->
                config.spec().triggers().stream()
                    .map(
                        trigger ->
                            trigger.type().equals(Triggers.CONFIG_CHANGE)
                                ? "config"
                                : "image(" + trigger.imageChangeParamsOrEmpty().from().name() + ")")
                    .sorted()
                    .collect(Collectors.joining(","))));
  }
}
