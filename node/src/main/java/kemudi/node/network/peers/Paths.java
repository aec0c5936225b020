package kemudi.node.network.peers;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.node.network.kernel.Pinger;
import kemudi.node.network.kernel.RouteTable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Probes the peers and keeps the routes. One thread at a time may use it.
public final class Paths implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Paths.class);

  /// How many rounds pass between tries at a tunnel that could not be made.
  private static final int TUNNEL_RETRY = 30;

  /// What the tunnel was last built for.
  private record Shape(Member self, List<Member> peers, int mtu) {}

  private final ClusterNetwork network;
  private final IpAddress address;
  private final Routes routes = new Routes();
  private final Map<Member, Reach> reaches = new LinkedHashMap<>();
  private @Nullable Shape shape;
  private boolean tunnel;
  private int roundsWithoutTunnel;
  private Optional<Pinger> directPinger = Optional.empty();
  private Optional<Pinger> tunnelPinger = Optional.empty();
  private Set<Member> probed = Set.of();

  public Paths(ClusterNetwork network, IpAddress address) {
    this.network = network;
    this.address = address;
  }

  public static void undo() {
    Routes.undo();
    Tunnel.undo();
  }

  /// Keeps the routes of a node whose pod network is someone else's, or that has no share yet.
  public void keepServiceRoute(RouteTable table) {
    if (shape != null) {
      forgetPeers();
    }
    routes.keep(List.of(Route.toServices(network.services(), address)), table);
  }

  /// Keeps every route of the built-in pod network, along the paths that are known to work.
  public void keepAll(Member self, List<Member> peers, int mtu, RouteTable table)
      throws IOException {
    reaches.keySet().retainAll(Set.copyOf(peers));
    peers.forEach(
        peer ->
            reaches.computeIfAbsent(
                peer, _ -> Reach.first(table.has(peer.share(), peer.address()), mtu)));
    if (peers.isEmpty() && shape != null) {
      forgetPeers();
    } else if (!peers.isEmpty()) {
      keepTunnel(new Shape(self, peers, mtu), table);
    }
    List<Route> wanted = new ArrayList<>(List.of(Route.toServices(network.services(), address)));
    if (!network.pods().equals(self.share())) {
      wanted.add(Route.toMissingPods(network.pods()));
    }
    reaches.forEach(
        (peer, reach) ->
            wanted.addAll(Route.to(peer, reach, table.isNeighbour(peer.address()), tunnel, mtu)));
    routes.keep(wanted, table);
  }

  /// A link that is deleted or set down takes its routes along, so they show whether it is well.
  private void keepTunnel(Shape wanted, RouteTable table) throws IOException {
    boolean well =
        tunnel
            ? wanted.peers().stream().allMatch(peer -> table.has(Cidr.of(peer.tunnelEnd())))
            : roundsWithoutTunnel < TUNNEL_RETRY;
    if (well && wanted.equals(shape)) {
      return;
    }
    close();
    roundsWithoutTunnel = 0;
    tunnel = Tunnel.build(wanted.self(), wanted.peers(), wanted.mtu());
    shape = wanted;
    directPinger = Optional.of(new Pinger(wanted.self().directEnd()));
    tunnelPinger = tunnel ? Optional.of(new Pinger(wanted.self().tunnelEnd())) : Optional.empty();
  }

  private void forgetPeers() {
    close();
    reaches.clear();
    Tunnel.undo();
    shape = null;
  }

  /// Sends a round of probes.
  public void probe(RouteTable table) {
    if (shape == null) {
      return;
    }
    int mtu = shape.mtu();
    reaches.forEach(
        (peer, reach) -> {
          if (table.has(
              Cidr.of(peer.directEnd()))) { // or it would follow the share's route into the tunnel
            directPinger.ifPresent(
                pinger ->
                    reach.sizes(true, mtu).forEach(size -> pinger.send(peer.directEnd(), size)));
          }
          tunnelPinger.ifPresent(
              pinger ->
                  reach.sizes(false, mtu).forEach(size -> pinger.send(peer.tunnelEnd(), size)));
        });
    probed = Set.copyOf(reaches.keySet());
  }

  /// Judges the last round by the answers that have come since.
  public void judge() {
    roundsWithoutTunnel += tunnel ? 0 : 1;
    Map<IpAddress, Integer> direct = directPinger.map(Pinger::takeAnswers).orElse(Map.of());
    Map<IpAddress, Integer> tunnelled = tunnelPinger.map(Pinger::takeAnswers).orElse(Map.of());
    for (Member peer : probed) {
      reaches.computeIfPresent(
          peer,
          (_, before) -> {
            Reach after =
                before.after(
                    direct.getOrDefault(peer.directEnd(), 0),
                    tunnelled.getOrDefault(peer.tunnelEnd(), 0));
            if (after.direct() != before.direct() || after.mtu() != before.mtu()) {
              LOG.info(
                  "pods of node {} are reached {}, with packets of up to {} bytes",
                  peer.name(),
                  after.direct() ? "directly" : "through VXLAN",
                  after.mtu());
            }
            return after;
          });
    }
    probed = Set.of();
  }

  /// What the probes say of these other nodes, where `patience` silent rounds make one lost.
  public PeerView view(List<IpAddress> others, int patience) {
    return new PeerView(
        others,
        where(Reach::direct).map(Member::address).sorted().toList(),
        where(reach -> reach.heard() && !reach.isLost(patience))
            .sorted(Comparator.comparing(Member::address))
            .toList(),
        where(reach -> reach.isLost(patience))
            .map(Member::name)
            .collect(Collectors.toUnmodifiableSet()));
  }

  private Stream<Member> where(Predicate<Reach> test) {
    return reaches.entrySet().stream()
        .filter(entry -> test.test(entry.getValue()))
        .map(Map.Entry::getKey);
  }

  @Override
  public void close() {
    directPinger.ifPresent(Pinger::close);
    tunnelPinger.ifPresent(Pinger::close);
    directPinger = Optional.empty();
    tunnelPinger = Optional.empty();
    probed = Set.of();
  }
}
