package kemudi.node.network.nat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.net.Cidr;

/// Where the connections to one frontend go. With no backend they are refused.
///
/// @param outsideBackends if present, where clients that are neither pods nor this machine go
///   instead, keeping their own address
/// @param affinity how long an idle client stays with its backend; zero for not at all
/// @param clients who may connect; if empty, anyone
public record Translation(
    Frontend frontend,
    List<Backend> backends,
    Masquerade masquerade,
    Optional<List<Backend>> outsideBackends,
    Duration affinity,
    List<Cidr> clients) {

  /// Which clients are hidden behind this node's address, so that replies come back through it.
  public enum Masquerade {
    NONE,
    ALL_BUT_PODS,
    ALL
  }

  public static Translation of(Frontend frontend, List<Backend> backends, Masquerade masquerade) {
    return new Translation(
        frontend, backends, masquerade, Optional.empty(), Duration.ZERO, List.of());
  }

  public Translation withOutsideBackends(List<Backend> local) {
    return new Translation(frontend, backends, masquerade, Optional.of(local), affinity, clients);
  }

  public Translation withAffinity(Duration timeout) {
    return new Translation(frontend, backends, masquerade, outsideBackends, timeout, clients);
  }

  public Translation withClients(List<Cidr> ranges) {
    return new Translation(frontend, backends, masquerade, outsideBackends, affinity, ranges);
  }

  /// Every backend that any client may be sent to.
  public List<Backend> allBackends() {
    return Stream.concat(backends.stream(), outsideBackends.stream().flatMap(List::stream))
        .distinct()
        .toList();
  }
}
