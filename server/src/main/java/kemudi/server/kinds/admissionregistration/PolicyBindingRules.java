package kemudi.server.kinds.admissionregistration;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.admissionregistration.MatchResources;
import kemudi.model.api.admissionregistration.ParamRef;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicyBinding;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicyBindingSpec;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;
import org.jspecify.annotations.Nullable;

/// Says where a policy holds, with which parameters, and what follows from failing it.
final class PolicyBindingRules implements KindRules<ValidatingAdmissionPolicyBinding> {
  @Override
  public ResourceType<ValidatingAdmissionPolicyBinding> type() {
    return ValidatingAdmissionPolicyBinding.TYPE;
  }

  @Override
  public Traits traits() {
    return AdmissionKinds.TRAITS;
  }

  @Override
  public ValidatingAdmissionPolicyBinding withDefaults(ValidatingAdmissionPolicyBinding binding) {
    MatchResources match = binding.spec().matchResources();
    return match == null
        ? binding
        : binding.editSpec(
            spec ->
                spec.withMatchResources(new MatchResources(Matching.withDefaults(match.json()))));
  }

  @Override
  public void validate(ValidatingAdmissionPolicyBinding binding, FieldErrors root) {
    ValidatingAdmissionPolicyBindingSpec spec = binding.spec();
    FieldErrors errors = root.at("spec");
    if (errors.at("policyName").requireSet(spec.policyName())) {
      errors.at("policyName").requireName(spec.policyName(), NameRule.DNS_SUBDOMAIN);
    }
    if (spec.paramRef() != null) {
      paramRef(spec.paramRefOrEmpty(), errors.at("paramRef"));
    }
    if (spec.matchResources() != null) {
      Matching.validate(spec.matchResourcesOrEmpty(), errors.at("matchResources"));
    }
    actions(spec.validationActions(), errors.at("validationActions"));
  }

  private static void paramRef(ParamRef reference, FieldErrors errors) {
    boolean named = !reference.name().isEmpty();
    if (named) {
      errors.at("name").requireName(reference.name(), NameRule.PATH_SEGMENT);
    }
    LabelChecks.selector(reference.selector(), errors.at("labelSelector"));
    if (named && reference.selector() != null) {
      Stream.of("name", "selector")
          .forEach(field -> errors.at(field).forbidden("name and selector are mutually exclusive"));
    } else if (!named && reference.selector() == null) {
      errors.required("one of name or selector must be specified");
    }
    String action = reference.parameterNotFoundActionOr("");
    if (errors.at("parameterNotFoundAction").requireSet(action)) {
      errors.at("parameterNotFoundAction").requireOneOf(action, "Deny", "Allow");
    }
  }

  private static void actions(List<String> actions, FieldErrors errors) {
    Set<String> seen = new HashSet<>();
    errors.each(
        actions,
        (action, at) -> {
          at.requireOneOf(action, "Audit", "Deny", "Warn");
          if (!seen.add(action)) {
            at.duplicate(action);
          }
        });
    errors.require(
        !seen.contains("Deny") || !seen.contains("Warn"),
        actions,
        "must not contain both Deny and Warn (repeating the same validation failure information in the API response and headers serves no purpose)");
    if (actions.isEmpty()) {
      errors.required("at least one validation action is required");
    }
  }

  @Override
  public List<Column<ValidatingAdmissionPolicyBinding>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("PolicyName", binding -> binding.spec().policyName()),
        Column.text("ParamRef", binding -> shown(binding.spec().paramRef())),
        Column.age());
  }

  private static String shown(@Nullable ParamRef reference) {
    if (reference == null) {
      return "<unset>";
    }
    return reference.name().isEmpty()
        ? Selector.of(reference.selector()).toString()
        : (reference.namespace().isEmpty() ? "*" : reference.namespace()) + "/" + reference.name();
  }
}
