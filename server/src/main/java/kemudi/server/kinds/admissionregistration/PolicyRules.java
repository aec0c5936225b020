package kemudi.server.kinds.admissionregistration;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.admissionregistration.AuditAnnotation;
import kemudi.model.api.admissionregistration.MatchResources;
import kemudi.model.api.admissionregistration.ParamKind;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicy;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicySpec;
import kemudi.model.api.admissionregistration.Validation;
import kemudi.model.api.admissionregistration.Variable;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.admission.expressions.Vocabulary;
import kemudi.server.cel.Shape;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// A ValidatingAdmissionPolicy, every expression of which must compile.
final class PolicyRules implements KindRules<ValidatingAdmissionPolicy> {
  private static final int MOST_ANNOTATIONS = 20;
  private static final int LONGEST_ANNOTATION = 5 * 1024;
  private static final String IDENTIFIER =
      "(?!(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$)[_a-zA-Z]\\w*";

  @Override
  public ResourceType<ValidatingAdmissionPolicy> type() {
    return ValidatingAdmissionPolicy.TYPE;
  }

  @Override
  public Traits traits() {
    return AdmissionKinds.TRAITS;
  }

  @Override
  public ValidatingAdmissionPolicy withDefaults(ValidatingAdmissionPolicy policy) {
    MatchResources match = policy.spec().matchConstraints();
    return policy.editSpec(
        spec ->
            spec.withFailurePolicy(spec.failurePolicyOr("Fail"))
                .withMatchConstraints(
                    match == null
                        ? null
                        : new MatchResources(Matching.withDefaults(match.json()))));
  }

  @Override
  public void validate(ValidatingAdmissionPolicy policy, FieldErrors root) {
    ValidatingAdmissionPolicySpec spec = policy.spec();
    FieldErrors errors = root.at("spec");
    errors.at("failurePolicy").requireOneOf(spec.failurePolicyOr(""), "Fail", "Ignore");
    if (spec.paramKind() != null) {
      paramKind(spec.paramKindOrEmpty(), errors.at("paramKind"));
    }
    if (spec.matchConstraints() == null) {
      errors.at("matchConstraints").required("");
    } else {
      Matching.validate(spec.matchConstraintsOrEmpty(), errors.at("matchConstraints"));
      if (spec.matchConstraintsOrEmpty().resourceRules().isEmpty()) {
        errors.at("matchConstraints", "resourceRules").required("");
      }
    }
    ExpressionChecks.conditions(
        spec.matchConditions(), Vocabulary.of(spec).withAuthorizer(), errors.at("matchConditions"));
    Vocabulary words = variables(spec, errors.at("variables"));
    Vocabulary all = words.withAuthorizer();
    if (spec.validations().isEmpty() && spec.auditAnnotations().isEmpty()) {
      Stream.of("validations", "auditAnnotations")
          .forEach(
              field ->
                  errors
                      .at(field)
                      .required("validations or auditAnnotations must contain at least one item"));
    }
    errors
        .at("validations")
        .each(
            spec.validations(),
            (validation, at) -> {
              if (isGiven(validation.expression(), "expression", at)) {
                ExpressionChecks.compile(validation.expression(), all, at.at("expression"), "bool");
              }
              messages(validation, words, at);
            });
    annotations(policy, all, errors.at("auditAnnotations"));
  }

  private static void paramKind(ParamKind kind, FieldErrors errors) {
    FieldErrors at = errors.at("apiVersion");
    String[] parts = kind.apiVersion().split("/", -1);
    if (at.requireSet(kind.apiVersion())
        && at.require(
            parts.length <= 2,
            kind.apiVersion(),
            "unexpected GroupVersion string: " + kind.apiVersion())) {
      if (parts.length == 2 && !parts[0].isEmpty()) {
        at.requireName(parts[0], NameRule.DNS_SUBDOMAIN);
      }
      String version = parts[parts.length - 1];
      if (at.require(!version.isEmpty(), version, "version must be specified")) {
        at.requireName(version, NameRule.DNS_1035_LABEL);
      }
    }
    if (errors.at("kind").requireSet(kind.kind())) {
      List<String> problems =
          NameRule.DNS_1035_LABEL.problems(kind.kind().toLowerCase(Locale.ROOT));
      errors
          .at("kind")
          .require(
              problems.isEmpty(),
              kind.kind(),
              "may have mixed case, but should otherwise match: " + String.join(",", problems));
    }
  }

  /// Each may use those before it. Returns what the other expressions may then name.
  private static Vocabulary variables(ValidatingAdmissionPolicySpec spec, FieldErrors errors) {
    Vocabulary words = Vocabulary.of(spec);
    List<Variable> variables = spec.variables();
    for (int i = 0; i < variables.size(); i++) {
      Variable variable = variables.get(i);
      FieldErrors at = errors.index(i);
      if (isGiven(variable.name(), "name", at)) {
        at.at("name")
            .require(
                variable.name().matches(IDENTIFIER),
                variable.name(),
                "must be a valid CEL identifier");
      }
      if (isGiven(variable.expression(), "expression", at)) {
        Shape shape =
            ExpressionChecks.compile(
                variable.expression(), words.withAuthorizer(), at.at("expression"));
        words = words.withVariable(variable.name(), shape);
      }
    }
    return words;
  }

  private static void messages(Validation validation, Vocabulary words, FieldErrors errors) {
    String computed = validation.messageExpression();
    if (isUsable(computed, errors.at("messageExpression"))) {
      ExpressionChecks.compile(computed, words, errors.at("messageExpression"), "string");
    }
    String message = validation.message();
    if (isUsable(message, errors.at("message"))) {
      errors
          .at("message")
          .require(message.strip().lines().count() == 1, message, "must not contain line breaks");
    }
    errors
        .at("reason")
        .requireOneOf(
            validation.reasonOr("Invalid"), "Forbidden", "Invalid", "RequestEntityTooLarge");
  }

  private static void annotations(
      ValidatingAdmissionPolicy policy, Vocabulary words, FieldErrors errors) {
    List<AuditAnnotation> annotations = policy.spec().auditAnnotations();
    errors.require(
        annotations.size() <= MOST_ANNOTATIONS,
        annotations,
        "must not have more than 20 auditAnnotations");
    Set<String> keys = new HashSet<>();
    errors.each(
        annotations,
        (annotation, at) -> {
          at.at("key").requireName(policy.name() + "/" + annotation.key(), NameRule.QUALIFIED_NAME);
          String value = annotation.valueExpression().strip();
          if (value.length() > LONGEST_ANNOTATION) {
            at.at("valueExpression")
                .required("must not exceed " + LONGEST_ANNOTATION + " bytes in length");
          } else if (isGiven(value, "valueExpression", at)) {
            ExpressionChecks.compile(value, words, at.at("valueExpression"), "string", "null_type");
          }
          if (!keys.add(annotation.key())) {
            at.at("key").duplicate(annotation.key());
          }
        });
  }

  private static boolean isGiven(String text, String field, FieldErrors errors) {
    if (text.isBlank()) {
      errors.at(field).required(field + " is not specified");
    }
    return !text.isBlank();
  }

  private static boolean isUsable(String optional, FieldErrors errors) {
    return !optional.isEmpty()
        && errors.require(!optional.isBlank(), optional, "must be non-empty if specified");
  }

  @Override
  public List<Subresource<ValidatingAdmissionPolicy>> subresources() {
    return List.of(
        Subresource.status(
            (policy, _, errors) ->
                errors
                    .at("status", "typeChecking", "expressionWarnings")
                    .each(
                        policy.status().typeCheckingOrEmpty().expressionWarnings(),
                        (warning, at) -> {
                          at.at("warning").requireSet(warning.warning());
                          at.at("fieldRef").requireSet(warning.fieldRef().strip());
                        })));
  }

  @Override
  public List<Column<ValidatingAdmissionPolicy>> columns() {
    return List.of(
        Column.objectName(),
        Column.number("Validations", policy -> policy.spec().validations().size()),
        Column.text(
            "ParamKind",
            policy ->
                Optional.ofNullable(policy.spec().paramKind())
                    .map(kind -> kind.apiVersion() + "/" + kind.kind())
                    .orElse("<unset>")),
        Column.age());
  }
}
