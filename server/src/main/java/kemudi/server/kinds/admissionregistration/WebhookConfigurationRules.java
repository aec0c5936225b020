package kemudi.server.kinds.admissionregistration;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.admissionregistration.MutatingWebhook;
import kemudi.model.api.admissionregistration.MutatingWebhookConfiguration;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.admission.expressions.Vocabulary;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;
import kemudi.server.webhook.ClientConfigs;

/// Both kinds of webhook configuration. A validating webhook is read through the view of a mutating
/// one, which has one field more.
record WebhookConfigurationRules<T extends Resource<T>>(ResourceType<T> type)
    implements KindRules<T> {
  private static final int USUAL_TIMEOUT = 10;
  private static final int LONGEST_TIMEOUT = 30;

  @Override
  public Traits traits() {
    return AdmissionKinds.TRAITS;
  }

  @Override
  public T withDefaults(T configuration) {
    List<MutatingWebhook> webhooks = webhooks(configuration);
    return webhooks.isEmpty()
        ? configuration
        : type.view(
            configuration.json().with("webhooks", JsonArray.from(webhooks, this::defaulted)));
  }

  private JsonObject defaulted(MutatingWebhook webhook) {
    MutatingWebhook filled =
        webhook
            .withFailurePolicy(webhook.failurePolicyOr("Fail"))
            .withTimeoutSeconds(webhook.timeoutSecondsOr(USUAL_TIMEOUT))
            .withReinvocationPolicy(
                type.equals(MutatingWebhookConfiguration.TYPE)
                    ? webhook.reinvocationPolicyOr("Never")
                    : null);
    return Matching.withDefaults(filled.json()).edit("clientConfig", ClientConfigs::withDefaults);
  }

  @Override
  public void validate(T configuration, FieldErrors errors) {
    Set<String> names = new HashSet<>();
    errors
        .at("webhooks")
        .each(
            webhooks(configuration),
            (webhook, at) -> {
              check(webhook, at);
              reviewVersions(webhook.admissionReviewVersions(), at.at("admissionReviewVersions"));
              if (!webhook.name().isEmpty() && !names.add(webhook.name())) {
                at.at("name").duplicate(webhook.name());
              }
            });
  }

  private static void check(MutatingWebhook webhook, FieldErrors errors) {
    String name = webhook.name();
    if (errors.at("name").requireSet(name)
        && errors.at("name").requireName(name, NameRule.DNS_SUBDOMAIN)) {
      errors
          .at("name")
          .require(
              name.indexOf('.') != name.lastIndexOf('.'),
              name,
              "should be a domain with at least three segments separated by dots");
    }
    errors.at("rules").each(webhook.rules(), Matching::rule);
    errors.at("failurePolicy").requireOneOf(webhook.failurePolicyOr(""), "Fail", "Ignore");
    errors.at("matchPolicy").requireOneOf(webhook.matchPolicyOr(""), "Equivalent", "Exact");
    if (webhook.sideEffects() == null) {
      errors.at("sideEffects").required("must specify one of None, NoneOnDryRun");
    } else {
      errors.at("sideEffects").requireOneOf(webhook.sideEffectsOr(""), "None", "NoneOnDryRun");
    }
    int timeout = webhook.timeoutSecondsOr(USUAL_TIMEOUT);
    errors
        .at("timeoutSeconds")
        .require(
            timeout >= 1 && timeout <= LONGEST_TIMEOUT,
            timeout,
            "the timeout value must be between 1 and 30 seconds");
    LabelChecks.selector(webhook.namespaceSelector(), errors.at("namespaceSelector"));
    LabelChecks.selector(webhook.objectSelector(), errors.at("objectSelector"));
    errors
        .at("reinvocationPolicy")
        .requireOneOf(webhook.reinvocationPolicyOr("Never"), "IfNeeded", "Never");
    ClientConfigs.validate(webhook.clientConfig().json(), errors.at("clientConfig"));
    if (!webhook.matchConditions().isEmpty()) { // or CEL would be loaded for nothing
      ExpressionChecks.conditions(
          webhook.matchConditions(), Vocabulary.WEBHOOK, errors.at("matchConditions"));
    }
  }

  private static void reviewVersions(List<String> versions, FieldErrors errors) {
    if (versions.isEmpty()) {
      errors.required("must specify one of v1, v1beta1");
      return;
    }
    Set<String> seen = new HashSet<>();
    errors.each(
        versions,
        (version, at) -> {
          if (at.require(seen.add(version), version, "duplicate version")) {
            at.requireName(version, NameRule.DNS_1035_LABEL);
          }
        });
    errors.require(
        seen.contains("v1") || seen.contains("v1beta1"),
        versions,
        "must include at least one of v1, v1beta1");
  }

  @Override
  public List<Column<T>> columns() {
    return List.of(
        Column.objectName(),
        Column.number("Webhooks", configuration -> webhooks(configuration).size()),
        Column.age());
  }

  private static List<MutatingWebhook> webhooks(Resource<?> configuration) {
    return new MutatingWebhookConfiguration(configuration.json()).webhooks();
  }
}
