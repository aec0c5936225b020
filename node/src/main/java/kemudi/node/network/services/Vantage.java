package kemudi.node.network.services;

import java.util.Set;
import kemudi.model.net.IpAddress;

/// What, besides a Service and its slices, decides how this node serves it.
///
/// @param otherNodes the addresses of all nodes but this one
/// @param lostNodes the names of those that have fallen silent
/// @param balancing whether the built-in LoadBalancer is on
public record Vantage(
    String node, Set<IpAddress> otherNodes, Set<String> lostNodes, boolean balancing) {}
