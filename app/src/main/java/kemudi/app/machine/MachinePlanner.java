package kemudi.app.machine;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.value.NameRule;

/// Decides what a machine is to be, from what is asked and what is remembered.
public final class MachinePlanner {
  /// Pairs of pod and Service ranges, in the order tried, spread over the blocks for private use.
  private static final List<Cidr> POD_RANGES =
      ranges("10.244", "10.245", "10.184", "172.28", "172.24", "100.96", "198.18");

  private static final List<Cidr> SERVICE_RANGES =
      ranges("10.96", "10.97", "10.185", "172.29", "172.25", "100.97", "198.19");

  private MachinePlanner() {}

  private static List<Cidr> ranges(String... starts) {
    return Stream.of(starts).map(start -> Cidr.parse(start + ".0.0/16")).toList();
  }

  /// A machine that has never started. `routes` are the ranges that it already reaches.
  public static Machine first(Request request, Layout layout, String hostName, List<Cidr> routes) {
    Config config = request.config();
    List<Cidr> taken = new ArrayList<>(routes);
    config.podRange().ifPresent(range -> claim("podRange", range, taken));
    config.serviceRange().ifPresent(range -> claim("serviceRange", range, taken));
    ClusterNetwork network =
        new ClusterNetwork(
            config.podRange().orElseGet(() -> firstFree("podRange", POD_RANGES, taken)),
            config.serviceRange().orElseGet(() -> firstFree("serviceRange", SERVICE_RANGES, taken)),
            config.domain().orElse(ClusterNetwork.DEFAULT.domain()));
    Role role = request.noNode() ? Role.SERVER_WITHOUT_NODE : Role.SERVER;
    refuseNodeChoices(role, config.node());
    return new Machine(
        role,
        nodeName(request.name().orElse(hostName.toLowerCase(Locale.ROOT))),
        layout,
        network,
        request.nodeIp(),
        config.node());
  }

  /// A machine that has never started, and whose ranges are those of the backup restored on it.
  static Machine restored(
      Request request, Layout layout, String hostName, ClusterNetwork network, List<Cidr> routes) {
    keepRanges(request.config(), network);
    return joined(first(request, layout, hostName, List.of()), request, network, routes);
  }

  private static void keepRanges(Config config, ClusterNetwork network) {
    config.podRange().ifPresent(range -> keep("podRange", network.pods(), range));
    config.serviceRange().ifPresent(range -> keep("serviceRange", network.services(), range));
    config.domain().ifPresent(domain -> keep("clusterDomain", network.domain(), domain));
  }

  /// A machine that is about to join. Its ranges stand in until [#joined] has the cluster's.
  static Machine worker(Request request, Layout layout, String hostName) {
    refuseSettings(Role.WORKER, request.config());
    return new Machine(
        Role.WORKER,
        nodeName(request.name().orElse(hostName.toLowerCase(Locale.ROOT))),
        layout,
        ClusterNetwork.DEFAULT,
        request.nodeIp(),
        request.config().node());
  }

  /// A worker with its cluster's ranges. `routes` are the ranges that it already reaches.
  public static Machine joined(
      Machine worker, Request request, ClusterNetwork network, List<Cidr> routes) {
    Config config = request.config();
    ClusterNetwork asked =
        new ClusterNetwork(
            config.podRange().orElse(network.pods()),
            config.serviceRange().orElse(network.services()),
            config.domain().orElse(network.domain()));
    if (!asked.equals(network)) {
      throw new Problem(
          "bad-config",
          "The config file's podRange, serviceRange or clusterDomain differs from the cluster's, which are "
              + network.pods()
              + ", "
              + network.services()
              + " and "
              + network.domain(),
          "Take them out of the file: a worker gets them from its server.");
    }
    for (Cidr range : List.of(network.pods(), network.services())) {
      // A wider route does no harm, since ours take precedence.
      Optional<Cidr> clash =
          routes.stream()
              .filter(route -> range.overlaps(route) && route.size() <= range.size())
              .findFirst();
      if (clash.isPresent()) {
        throw new Problem(
            "range-overlaps",
            "The cluster's range "
                + range
                + " overlaps "
                + clash.get()
                + ", which is in use on this machine",
            "Remove that route or address, or start the cluster anew with other ranges in a file for --config.");
      }
    }
    return new Machine(
        worker.role(),
        worker.name(),
        worker.layout(),
        network,
        worker.nodeIp(),
        worker.node(),
        worker.store());
  }

  /// A machine that has started before. What cannot change any more is refused, not ignored.
  public static Machine again(Request request, Machine known) {
    Config config = request.config();
    NodeChoices asked = config.node();
    NodeChoices had = known.node();
    refuseNodeChoices(known.role(), asked);
    refuseSettings(known.role(), config);
    if (request.noNode()) {
      keep("role", known.role(), Role.SERVER_WITHOUT_NODE);
    }
    request.name().ifPresent(name -> keep("node name", known.name(), name));
    keepRanges(config, known.network());
    asked
        .runtimeSocket()
        .ifPresent(
            socket ->
                keep(
                    "runtime",
                    had.runtimeSocket().map(Path::toString).orElse("its own containerd"),
                    socket.toString()));
    if ((!asked.labels().isEmpty() && !asked.labels().equals(had.labels()))
        || (!asked.taints().isEmpty() && !asked.taints().equals(had.taints()))) {
      throw new Problem(
          "fixed-at-first-start",
          "The labels and taints of a config file count only at the first start, and these differ from those",
          "Take them out of the file, and use `kubectl label node` or `kubectl taint node`.");
    }
    return new Machine(
        known.role(),
        known.name(),
        known.layout(),
        known.network(),
        request.nodeIp().or(known::nodeIp),
        new NodeChoices(
            had.labels(),
            had.taints(),
            asked.reserved().isEmpty() ? had.reserved() : asked.reserved(),
            had.runtimeSocket()),
        known.store());
  }

  /// A machine with the store that is asked for, which it may choose only at its first start.
  public static Machine storing(Machine machine, Optional<StoreKind> asked, boolean known) {
    if (asked.isPresent() && !machine.role().isServer()) {
      throw new Problem(
          "not-a-server", "This machine is a worker, and --store is for a server", "Leave it out.");
    }
    if (known) {
      asked.ifPresent(store -> keep("store", machine.store(), store));
    }
    return asked.map(machine::withStore).orElse(machine);
  }

  static void keep(String what, Object known, Object asked) {
    if (!known.equals(asked)) {
      throw new Problem(
          "fixed-at-first-start",
          "This machine's "
              + what
              + " has been "
              + known
              + " since its first start, and cannot become "
              + asked,
          "Leave that option out, or delete the cluster with `kemudi reset --yes` and start anew.");
    }
  }

  private static void refuseNodeChoices(Role role, NodeChoices choices) {
    if (!role.runsPods() && !choices.equals(NodeChoices.NONE)) {
      throw new Problem(
          "bad-config",
          "With --no-node there is no node for labels, taints, reserved or runtimeSocket to apply to",
          "Take them out of the config file.");
    }
  }

  private static void refuseSettings(Role role, Config config) {
    if (!role.isServer() && !config.settings().isEmpty()) {
      throw new Problem(
          "bad-config",
          "The config file has settings, which are the whole cluster's, and a worker cannot set them",
          "Take them out of the file, and use `kemudi config set` on a server.");
    }
  }

  private static String nodeName(String name) {
    // The name is also the value of the label kubernetes.io/hostname.
    if (!NameRule.DNS_SUBDOMAIN.accepts(name) || !NameRule.LABEL_VALUE.accepts(name)) {
      throw new Problem(
          "bad-node-name",
          "\"" + name + "\" cannot name a node",
          "Give --node-name up to 63 lower-case letters, digits, dots and dashes.");
    }
    return name;
  }

  private static void claim(String key, Cidr range, List<Cidr> taken) {
    Optional<Cidr> clash = taken.stream().filter(range::overlaps).findFirst();
    if (clash.isPresent()) {
      throw new Problem(
          "range-overlaps",
          key + " " + range + " overlaps " + clash.get() + ", which is in use on this machine",
          "Choose another range, or leave it out and a free one is picked.");
    }
    taken.add(range);
  }

  private static Cidr firstFree(String key, List<Cidr> candidates, List<Cidr> taken) {
    return candidates.stream()
        .filter(range -> taken.stream().noneMatch(range::overlaps))
        .findFirst()
        .orElseThrow(
            () ->
                new Problem(
                    "range-overlaps",
                    "Every range that kemudi would pick overlaps this machine's routes",
                    "Set " + key + " to a free range in a file for --config."));
  }
}
