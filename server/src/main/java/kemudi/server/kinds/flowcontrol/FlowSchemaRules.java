package kemudi.server.kinds.flowcontrol;

import java.util.List;
import kemudi.model.api.flowcontrol.FlowDistinguisherMethod;
import kemudi.model.api.flowcontrol.FlowSchema;
import kemudi.model.api.flowcontrol.FlowSchemaCondition;
import kemudi.model.api.flowcontrol.FlowSchemaSpec;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// The FlowSchema kind.
final class FlowSchemaRules implements KindRules<FlowSchema> {
  private static final int USUAL_PRECEDENCE = 1000;
  private static final int LAST_PRECEDENCE = 10_000;

  @Override
  public ResourceType<FlowSchema> type() {
    return FlowSchema.TYPE;
  }

  @Override
  public Traits traits() {
    return FlowControl.TRAITS;
  }

  @Override
  public FlowSchema withDefaults(FlowSchema schema) {
    return schema.editSpec(
        spec ->
            spec.matchingPrecedence() == 0 ? spec.withMatchingPrecedence(USUAL_PRECEDENCE) : spec);
  }

  @Override
  public void validate(FlowSchema schema, FieldErrors errors) {
    FlowSchemaSpec spec = schema.spec();
    int precedence = spec.matchingPrecedence();
    FieldErrors at = errors.at("spec", "matchingPrecedence");
    at.require(precedence > 0, precedence, "must be a positive value");
    at.require(
        precedence <= LAST_PRECEDENCE, precedence, "must not be greater than " + LAST_PRECEDENCE);
    at.require(
        precedence != 1 || schema.name().equals("exempt"),
        precedence,
        "only the schema named 'exempt' may have matchingPrecedence 1");
    FlowDistinguisherMethod method = spec.distinguisherMethod();
    List<String> methods = List.of("ByNamespace", "ByUser");
    if (method != null && !methods.contains(method.type())) {
      errors.at("spec", "distinguisherMethod", "type").notSupported(method, methods);
    }
    String level = spec.priorityLevelConfiguration().name();
    FieldErrors atLevel = errors.at("spec", "priorityLevelConfiguration", "name");
    if (level.isEmpty()) {
      atLevel.required("must reference a priority level");
    } else {
      atLevel.requireName(level, NameRule.DNS_SUBDOMAIN);
    }
    errors.at("spec", "rules").each(spec.rules(), FlowRuleChecks::validate);
  }

  @Override
  public List<String> warnings(FlowSchema schema) {
    return FlowControl.warning(type());
  }

  @Override
  public List<Subresource<FlowSchema>> subresources() {
    return List.of(FlowControl.status());
  }

  @Override
  public List<Column<FlowSchema>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("PriorityLevel", schema -> schema.spec().priorityLevelConfiguration().name()),
        Column.<FlowSchema>number(
                "MatchingPrecedence", schema -> schema.spec().matchingPrecedence())
            .declaredAs("string"),
        Column.text(
            "DistinguisherMethod",
            schema -> Column.orNone(schema.spec().distinguisherMethodOrEmpty().type())),
        Column.age(),
        Column.text(
            "MissingPL",
            schema ->
                schema.status().conditions().stream()
                    .filter(each -> each.type().equals("Dangling"))
                    .map(FlowSchemaCondition::status)
                    .findFirst()
                    .orElse("?")));
  }
}
