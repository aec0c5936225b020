package kemudi.server.kinds.networking;

import static java.util.stream.Collectors.joining;

import java.util.List;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressLoadBalancerIngress;
import kemudi.model.api.networking.IngressRule;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;

/// The Ingress kind.
final class IngressRules implements KindRules<Ingress> {
  private static final String CLASS_ANNOTATION = "kubernetes.io/ingress.class";
  private static final int HOSTS_SHOWN = 3;

  @Override
  public ResourceType<Ingress> type() {
    return Ingress.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("ing").with(Trait.GENERATION, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public void validate(Ingress ingress, FieldErrors errors) {
    IngressChecks.validate(ingress.spec(), errors.at("spec"));
  }

  @Override
  public void validateCreate(Ingress ingress, FieldErrors errors) {
    String annotated = ingress.metadata().annotations().get(CLASS_ANNOTATION);
    if (annotated != null) {
      errors
          .at("annotations", CLASS_ANNOTATION)
          .require(
              annotated.equals(ingress.spec().ingressClassNameOr(annotated)),
              annotated,
              "must match `ingressClassName` when both are specified");
    }
  }

  @Override
  public Ingress prepareCreate(Ingress ingress, WriteContext context) {
    if (ingress.metadata().annotations().containsKey(CLASS_ANNOTATION)
        && ingress.spec().ingressClassName() == null) {
      context.warn(
          "annotation \""
              + CLASS_ANNOTATION
              + "\" is deprecated, please use 'spec.ingressClassName' instead");
    }
    return ingress;
  }

  @Override
  public List<Subresource<Ingress>> subresources() {
    return List.of(
        Subresource.status(
            (ingress, _, errors) ->
                errors
                    .at("status", "loadBalancer", "ingress")
                    .each(ingress.status().loadBalancer().ingress(), IngressRules::entrance)));
  }

  private static void entrance(IngressLoadBalancerIngress entrance, FieldErrors errors) {
    if (!entrance.ip().isEmpty()) {
      AddressChecks.address(entrance.ip(), errors.at("ip"));
    }
    if (!entrance.hostname().isEmpty()) {
      errors.at("hostname").requireName(entrance.hostname(), NameRule.DNS_SUBDOMAIN);
      IngressChecks.notAnAddress(entrance.hostname(), errors.at("hostname"));
    }
  }

  @Override
  public List<Column<Ingress>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Class", ingress -> ingress.spec().ingressClassNameOr("<none>")),
        Column.text("Hosts", ingress -> hosts(ingress.spec().rules())),
        Column.text("Address", IngressRules::addresses),
        Column.text("Ports", ingress -> ingress.spec().tls().isEmpty() ? "80" : "80, 443"),
        Column.age());
  }

  private static String hosts(List<IngressRule> rules) {
    List<String> hosts =
        rules.stream().map(IngressRule::host).filter(host -> !host.isEmpty()).toList();
    if (hosts.size() > HOSTS_SHOWN) {
      return String.join(",", hosts.subList(0, HOSTS_SHOWN))
          + " + "
          + (rules.size() - HOSTS_SHOWN)
          + " more...";
    }
    return hosts.isEmpty() ? "*" : String.join(",", hosts);
  }

  private static String addresses(Ingress ingress) {
    return ingress.status().loadBalancer().ingress().stream()
        .map(each -> each.ip().isEmpty() ? each.hostname() : each.ip())
        .filter(address -> !address.isEmpty())
        .distinct()
        .sorted()
        .collect(joining(","));
  }
}
