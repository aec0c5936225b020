package kemudi.server.kinds.networking;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.networking.IPBlock;
import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.api.networking.NetworkPolicyPeer;
import kemudi.model.api.networking.NetworkPolicyPort;
import kemudi.model.api.networking.NetworkPolicySpec;
import kemudi.model.net.Cidr;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.value.IntOrString;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;

/// The NetworkPolicy kind.
final class NetworkPolicyRules implements KindRules<NetworkPolicy> {
  private static final String INGRESS = "Ingress";
  private static final String EGRESS = "Egress";
  private static final String PORT_RANGE = "must be between 1 and 65535, inclusive";

  @Override
  public ResourceType<NetworkPolicy> type() {
    return NetworkPolicy.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.GENERATION).shortNames("netpol");
  }

  @Override
  public NetworkPolicy withDefaults(NetworkPolicy policy) {
    return policy.editSpec(
        spec ->
            spec.withPolicyTypes(policyTypes(spec))
                .editEachOfIngress(
                    rule -> rule.editEachOfPorts(port -> port.withProtocol(port.protocolOr("TCP"))))
                .editEachOfEgress(
                    rule ->
                        rule.editEachOfPorts(port -> port.withProtocol(port.protocolOr("TCP")))));
  }

  private static List<String> policyTypes(NetworkPolicySpec spec) {
    if (!spec.policyTypes().isEmpty()) {
      return spec.policyTypes();
    }
    return spec.egress().isEmpty() ? List.of(INGRESS) : List.of(INGRESS, EGRESS);
  }

  @Override
  public void validate(NetworkPolicy policy, FieldErrors errors) {
    NetworkPolicySpec spec = policy.spec();
    LabelChecks.selector(spec.podSelector(), errors.at("spec", "podSelector"));
    errors
        .at("spec", "ingress")
        .each(
            spec.ingress(),
            (rule, at) -> {
              at.at("ports").each(rule.ports(), NetworkPolicyRules::port);
              at.at("from").each(rule.from(), NetworkPolicyRules::peer);
            });
    errors
        .at("spec", "egress")
        .each(
            spec.egress(),
            (rule, at) -> {
              at.at("ports").each(rule.ports(), NetworkPolicyRules::port);
              at.at("to").each(rule.to(), NetworkPolicyRules::peer);
            });
    FieldErrors types = errors.at("spec", "policyTypes");
    if (types.require(
        spec.policyTypes().size() <= 2,
        spec.policyTypes(),
        "may not specify more than two policyTypes")) {
      types.each(spec.policyTypes(), (type, at) -> at.requireOneOf(type, INGRESS, EGRESS));
    }
  }

  private static void port(NetworkPolicyPort port, FieldErrors errors) {
    errors.at("protocol").requireOneOf(port.protocolOr("TCP"), "TCP", "UDP", "SCTP");
    Integer end = port.endPort();
    FieldErrors atEnd = errors.at("endPort");
    switch (port.port()) {
      case null ->
          atEnd.require(end == null, end, "may not be specified when `port` is not specified");
      case IntOrString.Text(String name) -> {
        atEnd.require(end == null, end, "may not be specified when `port` is non-numeric");
        errors.at("port").requireName(name, NameRule.DNS_LABEL);
      }
      case IntOrString.Int(int number) -> {
        errors.at("port").require(number >= 1 && number <= 65535, number, PORT_RANGE);
        if (end != null) {
          atEnd.require(end >= number, number, "must be greater than or equal to `port`");
          atEnd.require(end >= 1 && end <= 65535, end, PORT_RANGE);
        }
      }
    }
  }

  private static void peer(NetworkPolicyPeer peer, FieldErrors errors) {
    LabelChecks.selector(peer.podSelectorOrEmpty(), errors.at("podSelector"));
    LabelChecks.selector(peer.namespaceSelectorOrEmpty(), errors.at("namespaceSelector"));
    boolean selects = peer.podSelector() != null || peer.namespaceSelector() != null;
    IPBlock block = peer.ipBlock();
    if (block != null) {
      block(block, errors.at("ipBlock"));
    }
    if (block == null && !selects) {
      errors.required("must specify a peer");
    } else if (block != null && selects) {
      errors.forbidden("may not specify both ipBlock and another peer");
    }
  }

  private static void block(IPBlock block, FieldErrors errors) {
    if (errors.at("cidr").requireSet(block.cidr())) {
      range(block.cidr(), errors.at("cidr"))
          .ifPresent(
              whole ->
                  errors
                      .at("except")
                      .each(
                          block.except(),
                          (text, at) ->
                              range(text, at)
                                  .ifPresent(
                                      part ->
                                          at.require(
                                              whole.contains(part.network())
                                                  && part.prefix() > whole.prefix(),
                                              text,
                                              "must be a strict subset of `cidr`"))));
    }
  }

  private static Optional<Cidr> range(String text, FieldErrors errors) {
    Optional<Cidr> range = Cidr.tryParse(text);
    errors.require(
        range.isPresent(), text, "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)");
    return range;
  }

  @Override
  public List<Column<NetworkPolicy>> columns() {
    return List.of(
        Column.objectName(),
        Column.text(
            "Pod-Selector",
            policy -> Column.orNone(Selector.of(policy.spec().podSelector()).toString())),
        Column.age());
  }
}
