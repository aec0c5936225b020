package kemudi.node.network;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.control.Informer;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.context.NodeContext;
import kemudi.node.network.dns.DnsRules;
import kemudi.node.network.kernel.Links;
import kemudi.node.network.kernel.RouteTable;
import kemudi.node.network.nat.Backend;
import kemudi.node.network.nat.Frontend;
import kemudi.node.network.nat.NatRules;
import kemudi.node.network.nat.Protocol;
import kemudi.node.network.nat.StaleFlows;
import kemudi.node.network.nft.Ledger;
import kemudi.node.network.nft.RuleSource;
import kemudi.node.network.nft.Ruleset;
import kemudi.node.network.peers.Member;
import kemudi.node.network.peers.Paths;
import kemudi.node.network.peers.PeerView;
import kemudi.node.network.peers.Tunnel;
import kemudi.node.network.pods.CniConfig;
import kemudi.node.network.pods.Ipv6;
import kemudi.node.network.pods.LocalPods;
import kemudi.node.network.pods.PodRules;
import kemudi.node.network.pods.Reservations;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// What carries pods' packets: their CNI configuration, the routes to other nodes, and the rules
/// that depend on who those nodes are.
final class Fabric implements RuleSource, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Fabric.class);

  /// What the Nodes and the settings say.
  private record Wanted(
      Provider provider,
      Optional<Member> self,
      List<Member> peers,
      List<IpAddress> others,
      int patience,
      int mtu) {}

  /// What the rules are made from.
  private record State(Optional<Cidr> share, PeerView peers, boolean configured) {}

  private final NodeContext context;
  private final LocalPods pods;
  private final StaleFlows flows;
  private final Runnable changed;
  private final Informer<Node> nodes;
  private final Informer<ConfigMap> settings;
  private final CniConfig cni;
  private final Paths paths;
  private final Reservations reservations;
  private final Complaints complaints = new Complaints();
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
  private Optional<Wanted> layout = Optional.empty();
  private volatile State state = new State(Optional.empty(), PeerView.ALONE, false);
  private @Nullable State ruled;

  /// `changed` is called when the rules should be looked at again.
  Fabric(NodeContext context, CniConfig cni, LocalPods pods, StaleFlows flows, Runnable changed) {
    this.context = context;
    this.pods = pods;
    this.flows = flows;
    this.changed = changed;
    nodes = context.informers().of(Node.TYPE);
    settings = Settings.informer(context.informers());
    this.cni = cni;
    paths = new Paths(context.network(), context.address());
    reservations = new Reservations(CniConfig.reservations(context.layout()), context.timers());
  }

  /// Completes once pods can be given a network.
  CompletableFuture<Boolean> ready() {
    return ready;
  }

  PeerView peers() {
    return state.peers();
  }

  /// Whether a change to a Node matters here, as most do not.
  static boolean differ(@Nullable Node before, @Nullable Node after) {
    return before == null
        || after == null
        || !before.spec().podCIDR().equals(after.spec().podCIDR())
        || !Member.addressOf(before).equals(Member.addressOf(after));
  }

  /// Leaves the links of the pods in a range to IPv4, which the rules cover.
  void seal(Cidr addresses) {
    complaints.attempt(
        "switch IPv6 off on pods' links", () -> Ipv6.switchOff(addresses, RouteTable.read()));
  }

  /// Follows a change to the Nodes or the settings.
  synchronized void keep() {
    Settings current = Settings.current(settings);
    Cidr range = context.network().pods();
    List<Node> others =
        nodes.list().stream()
            .filter(node -> !node.name().equals(context.name()))
            .sorted(Comparator.comparing(Node::name))
            .toList();
    layout =
        Optional.of(
            new Wanted(
                current.get(Setting.POD_NETWORK),
                nodes
                    .find(ObjectKey.cluster(context.name()))
                    .flatMap(node -> Member.shareOf(node, range))
                    .map(share -> new Member(context.name(), context.address(), share)),
                others.stream()
                    .flatMap(node -> Member.of(node, range).stream())
                    .filter(peer -> !peer.address().equals(context.address()))
                    .toList(),
                others.stream()
                    .flatMap(node -> Member.addressOf(node).stream())
                    .filter(address -> !address.equals(context.address()))
                    .toList(),
                current.get(Setting.LOST_NODE_SECONDS),
                Links.mtuAt(context.address()) - Tunnel.OVERHEAD));
    apply(layout.get(), RouteTable.read());
  }

  /// Judges the last probes, mends what has gone missing, and probes again. With peers, call it
  /// every second.
  synchronized void round() {
    layout.ifPresent(
        wanted -> {
          RouteTable table = RouteTable.read();
          paths.judge();
          apply(wanted, table);
          paths.probe(table);
          if (wanted.provider() == Provider.BUILT_IN) {
            complaints.attempt("free pod addresses", () -> reservations.sweep(table, pods::list));
          }
        });
  }

  private void apply(Wanted wanted, RouteTable table) {
    Optional<Member> self = wanted.self().filter(_ -> wanted.provider() == Provider.BUILT_IN);
    complaints.attempt(
        "keep the routes",
        () -> {
          if (self.isPresent()) {
            paths.keepAll(self.get(), wanted.peers(), wanted.mtu(), table);
          } else {
            paths.keepServiceRoute(table);
          }
        });
    complaints.attempt(
        "configure CNI",
        () -> {
          if (wanted.provider() == Provider.OTHER) {
            cni.useInstalled();
          } else if (self.isPresent()) {
            cni.useBuiltIn(self.get().share(), wanted.mtu());
          }
        });
    State before = state;
    state =
        new State(
            self.map(Member::share), paths.view(wanted.others(), wanted.patience()), cni.isInUse());
    if (!state.peers().lost().equals(before.peers().lost())) {
      LOG.info(
          "the nodes that do not answer probes are now {}", new TreeSet<>(state.peers().lost()));
    }
    if (!state.equals(before)) {
      changed.run();
    }
  }

  @Override
  public void update(Ledger ledger) {
    State now = state;
    if (now.equals(ruled)) {
      return;
    }
    ruled = now;
    ClusterNetwork network = context.network();
    List<IpAddress> all =
        Stream.concat(Stream.of(context.address()), now.peers().addresses().stream()).toList();
    ledger.put(NatRules.class, new NatRules(network).base());
    ledger.put(
        DnsRules.class, DnsRules.of(network, context.address(), all, now.peers().answering()));
    ledger.put(
        PodRules.class,
        now.share()
            .map(share -> PodRules.of(network.pods(), share, now.peers().neighbours()))
            .orElse(Ruleset.EMPTY));
    ledger.put(
        Tunnel.class,
        now.share().isPresent() && all.size() > 1 ? Tunnel.rules(all) : Ruleset.EMPTY);
  }

  @Override
  public void committed(boolean rewritten) {
    if (rewritten) { // takes back the flows that went to a peer, or nowhere, while we were away
      flows.check(
          new Frontend(context.network().dnsAddress(), Protocol.UDP, 53),
          List.of(new Backend(context.address(), Ports.DNS, true)));
    }
    if (ruled != null && ruled.configured()) {
      ready.complete(true);
    }
  }

  @Override
  public synchronized void close() {
    layout = Optional.empty();
    paths.close();
  }
}
