package kemudi.node.network.dns;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.settings.StubDomain;

/// Chooses the servers that a name from outside the cluster is asked of.
///
/// @param resolvConf the host's. The daemon shares the host's network, so a stub on 127.0.0.53
///   serves it too.
record Upstreams(Path resolvConf, Cidr services, Supplier<List<StubDomain>> stubs) {
  private static final int PORT = 53;
  private static final Pattern NAMESERVER =
      Pattern.compile("^\\s*nameserver\\s+([^\\s#;]+)", Pattern.MULTILINE);

  List<InetSocketAddress> of(String name) {
    List<StubDomain> matching =
        stubs.get().stream().filter(stub -> ("." + name).endsWith("." + stub.domain())).toList();
    int longest = matching.stream().mapToInt(stub -> stub.domain().length()).max().orElse(0);
    return matching.isEmpty()
        ? ofHost()
        : matching.stream()
            .filter(stub -> stub.domain().length() == longest)
            .map(stub -> new InetSocketAddress(stub.server().inet(), stub.port()))
            .toList();
  }

  /// Read for each query that the cache cannot answer, so a change counts at once.
  private List<InetSocketAddress> ofHost() {
    List<IpAddress> listed;
    try {
      listed =
          NAMESERVER
              .matcher(Files.readString(resolvConf, StandardCharsets.ISO_8859_1))
              .results()
              .flatMap(line -> IpAddress.tryParse(line.group(1)).stream())
              .toList();
    } catch (IOException _) {
      listed = List.of();
    }
    return (listed.isEmpty() ? List.of(IpAddress.LOOPBACK) : listed)
        .stream() // as the C library does
            .filter(address -> !services.contains(address)) // the host may be pointed at us
            .map(address -> new InetSocketAddress(address.inet(), PORT))
            .toList();
  }
}
