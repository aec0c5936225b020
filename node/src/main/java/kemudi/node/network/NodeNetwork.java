package kemudi.node.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Threads;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.context.Needs;
import kemudi.node.context.NodeContext;
import kemudi.node.network.dns.HostsFile;
import kemudi.node.network.dns.NodeDns;
import kemudi.node.network.kernel.Forwarding;
import kemudi.node.network.nat.StaleFlows;
import kemudi.node.network.nft.RuleLoop;
import kemudi.node.network.peers.Paths;
import kemudi.node.network.peers.PeerView;
import kemudi.node.network.pods.CniConfig;
import kemudi.node.network.pods.CniPlugins;
import kemudi.node.network.pods.LocalPods;
import kemudi.node.network.pods.PodLink;
import kemudi.node.network.policy.Policies;
import kemudi.node.network.ports.HostPorts;
import kemudi.node.network.ports.PortClaims;
import kemudi.node.network.services.NodePortLimits;
import kemudi.node.network.services.ServiceCatalog;
import kemudi.node.network.services.ServiceProxy;
import kemudi.node.network.services.Vantage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The whole network of one node. Closing it leaves rules, routes and pods as they are, and the
/// next start adopts them: it removes nothing before it has heard from the server.
public final class NodeNetwork implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(NodeNetwork.class);

  /// How often peers are probed and damage is looked for. A round starts no process.
  private static final Duration ROUND = Duration.ofSeconds(1);

  /// With no peer to probe, a round only puts back what someone has removed.
  private static final Duration ROUND_ALONE = Duration.ofSeconds(3);

  /// How long a start waits for the server before it goes by what is on disk.
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private enum Chore {
    FOLLOW,
    ROUND
  }

  private final NodeContext context;
  private final Lifecycle parts = new Lifecycle();
  private final Complaints complaints = new Complaints();
  private final Forwarding forwarding;
  private final Informer<Node> nodes;
  private final Informer<ConfigMap> settings;
  private final ServiceCatalog catalog;
  private final LocalPods pods;
  private final RuleLoop rules;
  private final Fabric fabric;
  private final Policies policies;
  private final NodeDns dns;
  private final Recollection recollection;
  private final WorkQueue<Chore> chores;
  private final Threads threads = new Threads("network");

  /// `outsideRuntime` says that pods are run by a runtime that we do not configure.
  public NodeNetwork(NodeContext context, boolean outsideRuntime) {
    this.context = context;
    forwarding = Forwarding.of(context.layout());
    nodes = context.informers().of(Node.TYPE);
    settings = Settings.informer(context.informers());
    catalog = new ServiceCatalog(context.informers());
    pods = new LocalPods(context.pods());
    rules = new RuleLoop(context.timers());

    StaleFlows flows = parts.own(new StaleFlows(context.timers()));
    PortClaims claims = parts.own(new PortClaims());
    fabric =
        parts.own(
            new Fabric(
                context,
                new CniConfig(context.layout(), outsideRuntime),
                pods,
                flows,
                rules::wake));
    policies = new Policies(context, pods, rules::wake);
    dns =
        parts.own(
            new NodeDns(
                context,
                catalog,
                settings,
                address -> fabric.peers().addresses().contains(address)));
    recollection = parts.own(new Recollection(context, catalog, policies, pods));
    rules.add(fabric);
    rules.add(policies);
    rules.add(new HostPorts(context, pods, claims, flows, rules::wake));
    rules.add(
        parts.own(new ServiceProxy(context, catalog, this::vantage, claims, flows, rules::wake)));
    rules.add(new NodePortLimits(context, catalog, rules::wake));
    parts.own(rules);
    chores = parts.own(new WorkQueue<>("network upkeep", context.timers()));
    parts.own(threads);
  }

  public static Needs needs() {
    return new Needs(
        List.of(
            Needs.Tool.of("nftables", "nft"),
            Needs.Tool.of("iproute2", "ip"),
            Needs.Tool.of("conntrack", "conntrack"),
            CniPlugins.need()),
        List.of(new Needs.Port(Ports.DNS, "the cluster's DNS")));
  }

  /// Takes back every change to the machine's network. No daemon may be running. A pod's link is
  /// not ours to remove: it goes with the pod's sandbox.
  public static void undo(Layout layout) {
    if (Program.find("nft").isPresent()) {
      RuleLoop.undo();
    }
    if (Program.find("ip").isPresent()) {
      Paths.undo();
    }
    try {
      new HostsFile(HostsFile.SYSTEM).write(List.of());
      Forwarding.of(layout).undo();
      CniConfig.undo(layout);
      Files.deleteIfExists(Recollection.file(layout)); // its pods are gone
    } catch (IOException e) {
      throw new Problem(
          "network-undo", "The network could not be undone: " + e, "Mend that and try again.", e);
    }
  }

  /// Where the runtime finds its CNI configuration.
  public static Path cniConfigFolder(Layout layout) {
    return CniConfig.folder(layout);
  }

  /// Where the runtime finds the CNI plugins.
  public static Path cniPluginFolder(Layout layout) {
    return CniPlugins.folder(layout);
  }

  /// Whether pods can be given a network: CNI is configured and the first rules are in.
  public boolean isReady() {
    return fabric.ready().isDone();
  }

  /// Runs a task, which must not block, once [#isReady] holds.
  public void onReady(Runnable task) {
    var _ = fabric.ready().thenRun(task);
  }

  /// Returns once the policies and host ports of a pod's sandbox are in force. Call it before any
  /// of its containers starts; saying the same again is harmless.
  public void admit(Pod pod, IpAddress address) {
    if (!pod.spec().hostNetwork()) {
      fabric.seal(Cidr.of(address));
      rules.flush(pods.admit(new PodLink(pod, address)));
    }
  }

  /// Says that a pod has no sandbox any more.
  public void release(String podUid) {
    pods.release(podUid);
  }

  /// Returns at once; the rest follows when the server has answered or has failed to.
  @Override
  public void start() {
    forwarding.begin();
    nodes.onEvent(
        (before, after) -> {
          if (Fabric.differ(before, after)) {
            followLayout();
          }
        });
    settings.onChange(_ -> followLayout());
    catalog.onChange(_ -> recollection.changed());
    pods.onChange(_ -> recollection.changed());
    policies.onChange(recollection::changed);
    threads.start(this::comeUp);
  }

  private void followLayout() {
    chores.add(Chore.FOLLOW);
    recollection.changed();
  }

  private void comeUp() throws InterruptedException {
    CountDownLatch synced = new CountDownLatch(1);
    threads.start(
        () -> {
          List.of(nodes, settings, catalog.services(), catalog.slices(), context.pods())
              .forEach(Informer::awaitSynced);
          policies.awaitSynced();
          synced.countDown();
        });
    rules.start();
    boolean early =
        !synced.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS) && recollection.restore();
    if (early) {
      LOG.info("the server has not answered, so the network goes by what it last knew");
      serve(RuleLoop.Knowledge.REMEMBERED);
    }
    synced.await();
    if (early) {
      pods.forgetRemembered();
      fabric.keep();
      rules.advanceTo(RuleLoop.Knowledge.CURRENT);
    } else {
      serve(RuleLoop.Knowledge.CURRENT);
    }
    recollection.begin();
  }

  private void serve(RuleLoop.Knowledge knowledge) {
    fabric.keep();
    fabric.seal(context.network().pods());
    dns.start();
    complaints.attempt("serve DNS", dns::heal);
    rules.advanceTo(knowledge);
    chores.add(Chore.ROUND);
    chores.serve(
        1,
        chore ->
            switch (chore) {
              case FOLLOW -> follow();
              case ROUND -> round();
            });
  }

  private Next follow() {
    fabric.keep();
    chores.addAfter(Chore.ROUND, ROUND); // it may have a peer now
    rules.wake();
    return Next.DONE;
  }

  private Next round() {
    rules.heal();
    fabric.round();
    complaints.attempt("serve DNS", dns::heal);
    complaints.attempt(
        "keep forwarding on",
        () -> {
          if (forwarding.heal()) {
            LOG.warn(
                "another program switched net.ipv4.ip_forward off, so it is switched on again");
          }
        });
    return Next.after(fabric.peers().addresses().isEmpty() ? ROUND_ALONE : ROUND);
  }

  private Vantage vantage() {
    PeerView peers = fabric.peers();
    return new Vantage(
        context.name(),
        Set.copyOf(peers.addresses()),
        peers.lost(),
        Settings.current(settings).get(Setting.LOAD_BALANCER) == Provider.BUILT_IN);
  }

  @Override
  public void close() {
    parts.close();
  }
}
