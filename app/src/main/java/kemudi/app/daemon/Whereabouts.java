package kemudi.app.daemon;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.model.net.IpAddress;

/// Where a server is to be found, at one moment.
///
/// @param address where the other nodes reach it
/// @param own the machine's addresses, but for loopback and those on pods' links
/// @param outer those of them that may lead to another machine
record Whereabouts(
    String name,
    IpAddress address,
    List<IpAddress> own,
    List<IpAddress> outer,
    Optional<String> publicAddress) {
  /// A server's address is the one from which it reaches its peers, since the default route may be
  /// on another card.
  static Whereabouts now(Machine machine, List<IpAddress> peers, Optional<String> publicAddress) {
    List<IpAddress> own =
        HostNetwork.addresses().stream()
            .filter(each -> !each.isLoopback() && !machine.network().pods().contains(each))
            .toList();
    IpAddress address =
        machine
            .nodeIp()
            .or(
                () ->
                    peers.stream()
                        .flatMap(peer -> HostNetwork.addressToward(peer.toString()).stream())
                        .filter(own::contains)
                        .findFirst())
            .orElseGet(machine::address);
    return new Whereabouts(
        machine.name(),
        address,
        own,
        HostNetwork.outerAddresses().stream().filter(own::contains).toList(),
        publicAddress);
  }

  /// The host to put in a URL for people.
  String publicHost() {
    return publicAddress.orElseGet(address::toString);
  }

  /// Every name and address under which someone may call this machine.
  List<String> names() {
    return Stream.of(
            Stream.of(name, "localhost", IpAddress.LOOPBACK.toString(), address.toString()),
            publicAddress.stream(),
            own.stream().map(IpAddress::toString))
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }

  /// Where a joining machine should look, best first. A way through NAT comes last, as it is the
  /// longest.
  List<String> forJoining() {
    return Stream.concat(
            Stream.concat(Stream.of(address), outer.stream()).map(IpAddress::toString),
            publicAddress.stream())
        .distinct()
        .toList();
  }
}
