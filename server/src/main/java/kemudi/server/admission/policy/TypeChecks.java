package kemudi.server.admission.policy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import kemudi.model.api.admissionregistration.ExpressionWarning;
import kemudi.model.api.admissionregistration.ParamKind;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicySpec;
import kemudi.model.api.admissionregistration.Validation;
import kemudi.model.api.admissionregistration.Variable;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Schema;
import kemudi.server.admission.Versions;
import kemudi.server.admission.expressions.Vocabulary;
import kemudi.server.admission.matching.Criteria;
import kemudi.server.cel.ExpressionException;
import kemudi.server.cel.Shape;
import kemudi.server.rules.KindRules;

/// Compiles a policy against the schemas of the kinds that it names, which finds a misspelt field
/// before a request does. What it finds is only advice: requests are judged without types.
final class TypeChecks {
  private static final int MOST_KINDS = 10;

  private record Typed(ResourceType<?> type, Vocabulary words) {}

  private TypeChecks() {}

  static List<ExpressionWarning> warnings(ValidatingAdmissionPolicySpec policy, Versions versions) {
    ParamKind paramKind = policy.paramKindOrEmpty();
    Vocabulary common =
        versions
            .find(paramKind.apiVersion(), paramKind.kind())
            .map(kind -> Vocabulary.of(policy).with("params", shape("params", kind)))
            .orElseGet(() -> Vocabulary.of(policy));
    List<Criteria.Rule> rules = Criteria.of(policy.matchConstraintsOrEmpty()).rules();
    List<Typed> kinds =
        versions.all().stream()
            .filter(kind -> rules.stream().anyMatch(rule -> spellsOut(rule, kind.type())))
            .sorted(
                Comparator.comparing(kind -> kind.type().apiVersion() + " " + kind.type().kind()))
            .limit(MOST_KINDS)
            .map(kind -> new Typed(kind.type(), vocabulary(policy, common, shape("object", kind))))
            .toList();
    List<ExpressionWarning> warnings = new ArrayList<>();
    for (int i = 0; i < policy.validations().size(); i++) {
      Validation validation = policy.validations().get(i);
      String place = "spec.validations[" + i + "].";
      check(validation.expression(), place + "expression", kinds).ifPresent(warnings::add);
      check(validation.messageExpression(), place + "messageExpression", kinds)
          .ifPresent(warnings::add);
    }
    return warnings;
  }

  private static boolean spellsOut(Criteria.Rule rule, ResourceType<?> type) {
    return rule.groups().contains(type.group())
        && rule.versions().contains(type.version())
        && rule.resources().contains(type.resource());
  }

  private static Vocabulary vocabulary(
      ValidatingAdmissionPolicySpec policy, Vocabulary common, Shape object) {
    Vocabulary words = common.withAuthorizer().with("object", object).with("oldObject", object);
    for (Variable variable : policy.variables()) {
      words = words.withVariable(variable.name(), Shape.DYNAMIC);
    }
    return words;
  }

  private static Optional<ExpressionWarning> check(String text, String place, List<Typed> kinds) {
    StringJoiner mistakes = new StringJoiner("\n");
    for (Typed kind : text.isEmpty() ? List.<Typed>of() : kinds) {
      try {
        kind.words().compile(text);
      } catch (ExpressionException e) {
        ResourceType<?> type = kind.type();
        mistakes.add(
            "%s/%s, Kind=%s: %s\n"
                .formatted(type.group(), type.version(), type.kind(), e.getMessage()));
      }
    }
    return mistakes.length() == 0
        ? Optional.empty()
        : Optional.of(ExpressionWarning.EMPTY.withFieldRef(place).withWarning(mistakes.toString()));
  }

  private static Shape shape(String variable, KindRules<?> kind) {
    JsonObject schema =
        kind.openApiSchema()
            .orElseGet(() -> described(kind.schema()))
            .edit(
                "properties",
                fields ->
                    fields
                        .with("apiVersion", typed("string"))
                        .with("kind", typed("string"))
                        .with(
                            "metadata",
                            described(BuiltInSchemas.named(BuiltInSchemas.OBJECT_META))));
    return Shape.ofSchema(variable + "Type", schema, false);
  }

  /// A built-in schema in OpenAPI's terms. The only recursive one is left open.
  private static JsonObject described(Schema schema) {
    return switch (schema) {
      case Schema.Scalar scalar ->
          switch (scalar) {
            case STRING, BYTES, TIME, MICRO_TIME -> typed("string");
            case BOOLEAN -> typed("boolean");
            case INT32, INT64 -> typed("integer");
            case DOUBLE -> typed("number");
            case QUANTITY, INT_OR_STRING -> JsonObject.EMPTY;
          };
      case Schema.ListOf list -> typed("array").with("items", described(list.items()));
      case Schema.MapOf map ->
          typed("object").with("additionalProperties", described(map.values()));
      case Schema.Struct struct when !struct.simpleName().equals("JSONSchemaProps") ->
          typed("object")
              .with(
                  "properties",
                  JsonObject.from(
                      struct.fields().stream()
                          .collect(
                              Collectors.toMap(
                                  Schema.Field::name, field -> described(field.schema())))));
      default -> JsonObject.EMPTY;
    };
  }

  private static JsonObject typed(String type) {
    return JsonObject.of("type", type);
  }
}
