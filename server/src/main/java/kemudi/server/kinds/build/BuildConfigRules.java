package kemudi.server.kinds.build;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildConfigSpec;
import kemudi.model.api.openshift.build.BuildConfigStatus;
import kemudi.model.api.openshift.build.BuildSpec;
import kemudi.model.api.openshift.build.BuildTriggerPolicy;
import kemudi.model.api.openshift.build.WebHookTrigger;
import kemudi.model.build.Builds;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The BuildConfig kind.
record BuildConfigRules(List<Subresource<BuildConfig>> subresources)
    implements KindRules<BuildConfig> {
  private static final List<String> HISTORY_LIMITS =
      List.of("successfulBuildsHistoryLimit", "failedBuildsHistoryLimit");
  private static final int USUAL_HISTORY = 5;

  /// Its Builds are found by a label that holds its name.
  private static final int LONGEST_NAME = 63;

  @Override
  public ResourceType<BuildConfig> type() {
    return BuildConfig.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("bc").inCategories("all").with(Trait.HIDDEN, Trait.GENERATION);
  }

  /// A history limit of 0 is set, which the published schema does not say.
  @Override
  public JsonObject normalize(JsonObject body, Consumer<String> unknownFields) {
    JsonObject normal = KindRules.super.normalize(body, unknownFields);
    for (String limit : HISTORY_LIMITS) {
      if (body.object("spec").get(limit) instanceof JsonNumber given) {
        normal = normal.edit("spec", spec -> spec.has(limit) ? spec : spec.with(limit, given));
      }
    }
    return normal;
  }

  @Override
  public BuildConfig withDefaults(BuildConfig config) {
    JsonObject json = BuildSpecs.withDefaults(new BuildSpec(config.spec().json())).json();
    for (String limit : HISTORY_LIMITS) {
      json = json.has(limit) ? json : json.with(limit, USUAL_HISTORY);
    }
    BuildConfigSpec spec = new BuildConfigSpec(json);
    return config.withSpec(
        spec.withRunPolicy(spec.runPolicy().isEmpty() ? "Serial" : spec.runPolicy())
            .editEachOfTriggers(BuildConfigRules::withDefaults));
  }

  /// Old templates spell the types with a small first letter.
  private static BuildTriggerPolicy withDefaults(BuildTriggerPolicy trigger) {
    String type =
        switch (trigger.type()) {
          case "github" -> "GitHub";
          case "generic" -> "Generic";
          case "imageChange" -> "ImageChange";
          default -> trigger.type();
        };
    return (type.equals("ImageChange")
            ? trigger.withImageChange(trigger.imageChangeOrEmpty())
            : trigger)
        .withType(type);
  }

  @Override
  public BuildConfig prepareCreate(BuildConfig config, WriteContext context) {
    return config.withStatus(BuildConfigStatus.EMPTY.withLastVersion(0));
  }

  /// The status has no door of its own, and a manifest that lacks it must not start builds anew.
  @Override
  public BuildConfig prepareUpdate(BuildConfig config, BuildConfig old, WriteContext context) {
    return config.status().lastVersion() < old.status().lastVersion()
        ? config.withStatus(old.status())
        : config;
  }

  @Override
  public void validate(BuildConfig config, FieldErrors errors) {
    errors.at("metadata", "name").requireAtMostBytes(config.name(), LONGEST_NAME);
    FieldErrors at = errors.at("spec");
    BuildSpecs.validate(Builds.specOf(config), at);
    at.at("runPolicy")
        .requireOneOf(config.spec().runPolicy(), "Parallel", "Serial", "SerialLatestOnly");
    HISTORY_LIMITS.forEach(
        limit -> at.at(limit).requireNonNegative(config.spec().json().integer(limit)));
    at.at("triggers").each(config.spec().triggers(), BuildConfigRules::trigger);
  }

  private static void trigger(BuildTriggerPolicy trigger, FieldErrors errors) {
    errors
        .at("type")
        .requireOneOf(
            trigger.type(),
            "Bitbucket",
            "ConfigChange",
            "Generic",
            "GitHub",
            "GitLab",
            "ImageChange");
    String field = trigger.type().toLowerCase(Locale.ROOT);
    if (Webhooks.KINDS.contains(field)) {
      WebHookTrigger hook = new WebHookTrigger(trigger.json().object(field));
      if (hook.secretReference() != null) {
        errors
            .at(field, "secretReference", "name")
            .requireSetName(hook.secretReferenceOrEmpty().name(), NameRule.DNS_SUBDOMAIN);
      } else if (hook.secret().isEmpty()) {
        errors
            .at(field)
            .required("must provide a value for at least one of secret or secretReference");
      }
    }
    if (trigger.imageChangeOrEmpty().from() != null) {
      BuildSpecs.image(
          trigger.imageChangeOrEmpty().fromOrEmpty(),
          errors.at("imageChange", "from"),
          "ImageStreamTag");
    }
  }

  @Override
  public List<String> warnings(BuildConfig config) {
    return BuildSpecs.warnings(Builds.specOf(config));
  }

  @Override
  public List<Column<BuildConfig>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Type", config -> config.spec().strategy().type()),
        Column.text("From", config -> BuildSpecs.origin(Builds.specOf(config))),
        Column.number("Latest", config -> config.status().lastVersion()));
  }
}
