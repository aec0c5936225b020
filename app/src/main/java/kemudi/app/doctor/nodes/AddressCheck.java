package kemudi.app.doctor.nodes;

import java.time.Duration;
import java.util.List;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.net.NodeAddresses;
import kemudi.model.object.ObjectKey;

/// Whether a node has an address of its own, and addresses for its pods.
record AddressCheck(Sight sight, String name) implements Check {
  private static final Duration ALLOTMENT = Duration.ofSeconds(15);

  @Override
  public String label() {
    return "address";
  }

  @Override
  public Verdict examine() {
    Node node = sight.find(Node.TYPE, ObjectKey.cluster(name)).orElse(null);
    if (node == null || NodeAddresses.shown(node).isEmpty()) {
      return new Verdict.Skipped("the node has reported none");
    }
    List<String> sharers =
        sight.list(Node.TYPE, "").stream()
            .filter(other -> NodeAddresses.shown(other).equals(NodeAddresses.shown(node)))
            .map(Node::name)
            .sorted()
            .toList();
    if (sharers.size() > 1) {
      String names = String.join(" and ", sharers);
      return Verdict.broken(
          NodeCode.NODE_ADDRESS_SHARED.at(
              Suspect.of(Node.TYPE, ObjectKey.cluster(sharers.getFirst())),
              "Nodes %s have the one address %s, so traffic for their pods reaches only one of them."
                  .formatted(names, NodeAddresses.shown(node)),
              "Of "
                  + names
                  + ", delete the Node whose machine is gone, or run `kemudi up --node-ip ADDRESS` on one."));
    }
    if (!node.spec().podCIDR().isEmpty()) {
      return new Verdict.Sound(NodeAddresses.shown(node) + ", pods in " + node.spec().podCIDR());
    }
    return node.metadata().creationTimestampOr(sight.now()).plus(ALLOTMENT).isAfter(sight.now())
        ? new Verdict.Underway("it waits for its share of the pod range")
        : Verdict.broken(
            NodeCode.NODE_WITHOUT_RANGE.at(
                Suspect.of(node),
                "Node "
                    + name
                    + " has been given no /24 of the pod range, which happens when other nodes hold them all.",
                "Delete a Node that is no longer used, or make the cluster anew with a wider podRange."));
  }
}
