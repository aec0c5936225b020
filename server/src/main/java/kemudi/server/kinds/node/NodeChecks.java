package kemudi.server.kinds.node;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeAddress;
import kemudi.model.api.core.NodeSpec;
import kemudi.model.api.core.Taint;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.spec.ResourceNames;
import kemudi.server.kinds.pod.spec.SchedulingChecks;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;

/// Checks a Node, on writes to its spec and to its status alike.
final class NodeChecks {
  private NodeChecks() {}

  static void validate(Node node, FieldErrors errors) {
    Set<Taint> seen = new HashSet<>();
    // Taints began as an annotation, and upstream still blames them under the metadata.
    errors
        .at("metadata", "taints")
        .each(
            node.spec().taints(),
            (taint, at) -> {
              at.at("key").requireName(taint.key(), NameRule.QUALIFIED_NAME);
              at.at("value").requireName(taint.value(), NameRule.LABEL_VALUE);
              SchedulingChecks.taintEffect(taint.effect(), at.at("effect"));
              if (!seen.add(taint.withValue("").withTimeAdded(null))) {
                at.report(
                    "FieldValueDuplicate",
                    "Duplicate value: " + FieldErrors.shown(taint),
                    "taints must be unique by key and effect pair");
              }
            });
    node.status()
        .capacity()
        .forEach(
            (name, amount) ->
                ResourceNames.checkAmount(name, amount, errors.at("status", "capacity", name)));
    node.status()
        .allocatable()
        .forEach(
            (name, amount) ->
                ResourceNames.checkAmount(name, amount, errors.at("status", "allocatable", name)));
    List<String> ranges = node.spec().podCIDRs();
    FieldErrors at = errors.at("spec", "podCIDRs");
    at.each(ranges, AddressChecks::range);
    List<IpAddress> networks =
        ranges.stream()
            .flatMap(range -> AddressChecks.parseRange(range).stream())
            .map(Cidr::network)
            .toList();
    at.require(
        ranges.size() < 2
            || (networks.size() == ranges.size() && AddressChecks.isOnePerFamily(networks)),
        ranges,
        "may specify no more than one CIDR for each IP family");
  }

  static void update(Node node, Node old, FieldErrors errors) {
    Set<NodeAddress> seen = new HashSet<>();
    errors
        .at("status", "addresses")
        .each(
            node.status().addresses(),
            (address, at) -> {
              if (!seen.add(address)) {
                at.duplicate(address);
              }
            });
    NodeSpec spec = node.spec();
    NodeSpec before = old.spec();
    if (!before.podCIDRs().isEmpty() && !before.podCIDRs().equals(spec.podCIDRs())) {
      errors
          .at("spec", "podCIDRs")
          .forbidden("node updates may not change podCIDR except from \"\" to valid");
    }
    if (!before.providerID().isEmpty() && !before.providerID().equals(spec.providerID())) {
      errors
          .at("spec", "providerID")
          .forbidden("node updates may not change providerID except from \"\" to valid");
    }
    if (!before.externalID().equals(spec.externalID())) {
      errors.at("spec", "externalID").forbidden("may not be updated");
    }
  }
}
