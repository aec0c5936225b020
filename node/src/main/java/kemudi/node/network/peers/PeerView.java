package kemudi.node.network.peers;

import java.util.List;
import java.util.Set;
import kemudi.model.net.IpAddress;

/// The other nodes at one moment, as rules need them.
///
/// @param addresses of every other node
/// @param neighbours of those that are reached with no tunnel
/// @param answering those that answer probes
/// @param lost the names of those that have stopped answering
public record PeerView(
    List<IpAddress> addresses,
    List<IpAddress> neighbours,
    List<Member> answering,
    Set<String> lost) {
  public static final PeerView ALONE = new PeerView(List.of(), List.of(), List.of(), Set.of());
}
