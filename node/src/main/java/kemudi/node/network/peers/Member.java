package kemudi.node.network.peers;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Node;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.net.NodeAddresses;

/// A node as the pod network sees it.
///
/// @param share its part of the pod range
public record Member(String name, IpAddress address, Cidr share) {
  /// Empty until the node has an address and a share of these pods.
  public static Optional<Member> of(Node node, Cidr pods) {
    return addressOf(node)
        .flatMap(
            address -> shareOf(node, pods).map(share -> new Member(node.name(), address, share)));
  }

  public static Optional<IpAddress> addressOf(Node node) {
    return NodeAddresses.internal(node)
        .flatMap(address -> IpAddress.tryParseV4(address).stream())
        .findFirst();
  }

  public static Optional<Cidr> shareOf(Node node, Cidr pods) {
    return Cidr.tryParse(node.spec().podCIDR())
        .filter(share -> share.prefix() >= pods.prefix() && pods.contains(share.network()));
  }

  /// The addresses that its daemon's probes come from.
  public List<IpAddress> probeSources() {
    return List.of(tunnelEnd(), directEnd());
  }

  public IpAddress tunnelEnd() {
    return share.network();
  }

  public IpAddress directEnd() {
    return share.address(share.size() - 1);
  }

  /// The hardware address of its tunnel, which follows from its share so that nobody need tell it.
  String tunnelMac() {
    return "02:6b:" + HexFormat.ofDelimiter(":").formatHex(tunnelEnd().bytes());
  }
}
