package kemudi.server.kinds.networking;

import java.util.List;
import java.util.regex.Pattern;
import kemudi.model.api.core.TypedLocalObjectReference;
import kemudi.model.api.networking.IngressClass;
import kemudi.model.api.networking.IngressClassParametersReference;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// The IngressClass kind.
final class IngressClassRules implements KindRules<IngressClass> {
  private static final String CLUSTER = "Cluster";
  private static final String NAMESPACE = "Namespace";
  private static final String PATH_FORM = "[A-Za-z0-9/\\-._~%!$&'()*+,;=:]+";
  private static final Pattern PATH = Pattern.compile(PATH_FORM);

  @Override
  public ResourceType<IngressClass> type() {
    return IngressClass.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.GENERATION, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public IngressClass withDefaults(IngressClass ingressClass) {
    return ingressClass.spec().parameters() == null
        ? ingressClass
        : ingressClass.editSpec(
            spec -> spec.editParameters(each -> each.withScope(each.scopeOr(CLUSTER))));
  }

  @Override
  public void validate(IngressClass ingressClass, FieldErrors errors) {
    controller(ingressClass.spec().controller(), errors.at("spec", "controller"));
    if (ingressClass.spec().parameters() != null) {
      parameters(ingressClass.spec().parametersOrEmpty(), errors.at("spec", "parameters"));
    }
  }

  private static void controller(String name, FieldErrors errors) {
    errors.requireAtMostBytes(name, 250);
    String[] parts = name.split("/", 2);
    if (errors.requireSet(name)
        && errors.require(
            parts.length == 2 && !parts[0].isEmpty() && !parts[1].isEmpty(),
            name,
            "must be a domain-prefixed path (such as \"acme.io/foo\")")) {
      errors.requireName(parts[0], NameRule.DNS_SUBDOMAIN);
      errors.require(
          PATH.matcher(parts[1]).find(),
          parts[1],
          "Invalid path (regex used for validation is '" + PATH_FORM + "')");
    }
  }

  private static void parameters(IngressClassParametersReference parameters, FieldErrors errors) {
    IngressChecks.reference(new TypedLocalObjectReference(parameters.json()), errors);
    String scope = parameters.scopeOr(CLUSTER);
    errors.at("scope").requireOneOf(scope, CLUSTER, NAMESPACE);
    String namespace = parameters.namespace();
    FieldErrors at = errors.at("namespace");
    if (scope.equals(NAMESPACE) && namespace == null) {
      at.required("`parameters.scope` is set to 'Namespace'");
    } else if (scope.equals(NAMESPACE) && namespace != null) {
      at.requireName(namespace, NameRule.DNS_LABEL);
    } else if (scope.equals(CLUSTER) && namespace != null) {
      at.forbidden("`parameters.scope` is set to 'Cluster'");
    }
  }

  @Override
  public void validateUpdate(IngressClass ingressClass, IngressClass old, FieldErrors errors) {
    errors
        .at("spec", "controller")
        .requireUnchanged(ingressClass.spec().controller(), old.spec().controller());
  }

  @Override
  public List<Column<IngressClass>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Controller", each -> each.spec().controller()),
        Column.text("Parameters", each -> shown(each.spec().parameters())),
        Column.age());
  }

  private static String shown(@Nullable IngressClassParametersReference parameters) {
    if (parameters == null) {
      return "<none>";
    }
    String group = parameters.apiGroup() == null ? "" : "." + parameters.apiGroup();
    return parameters.kind() + group + "/" + parameters.name();
  }
}
