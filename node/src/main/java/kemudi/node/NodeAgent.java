package kemudi.node;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Taint;
import kemudi.model.host.Layout;
import kemudi.model.http.HttpListener;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.perimeter.Perimeter;
import kemudi.model.pki.Identity;
import kemudi.model.probe.ClockProbe;
import kemudi.model.probe.HostProbe;
import kemudi.model.probe.ImageProbe;
import kemudi.model.settings.Exposure;
import kemudi.model.value.Quantity;
import kemudi.node.agent.AgentApi;
import kemudi.node.agent.Machine;
import kemudi.node.agent.PortReport;
import kemudi.node.agent.Registration;
import kemudi.node.agent.ServerCalls;
import kemudi.node.builds.BuildCaches;
import kemudi.node.builds.BuildContainers;
import kemudi.node.builds.SourceUploads;
import kemudi.node.context.Needs;
import kemudi.node.context.NodeContext;
import kemudi.node.ingress.FrontDoor;
import kemudi.node.network.NodeNetwork;
import kemudi.node.network.kernel.Forwarding;
import kemudi.node.pods.Pods;
import kemudi.node.pods.Surroundings;
import kemudi.node.pods.config.Allowances;
import kemudi.node.pods.logs.LogFiles;
import kemudi.node.pods.pressure.MachineGauges;
import kemudi.node.pods.probes.LiveChecks;
import kemudi.node.pods.statics.StaticPods;
import kemudi.node.pods.volumes.PodFolders;
import kemudi.node.pods.volumes.VolumeFolders;
import kemudi.node.probe.HostFacts;
import kemudi.node.probe.ImageInquiry;
import kemudi.node.probe.NetworkProbes;
import kemudi.node.probe.Prober;
import kemudi.node.registry.Registry;
import kemudi.node.registry.depot.Depot;
import kemudi.node.registry.streams.PullTrial;
import kemudi.node.runtime.Cgroups;
import kemudi.node.runtime.Containerd;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.CriRuntime;
import kemudi.node.runtime.Mounts;
import kemudi.node.runtime.OutsideRuntime;
import kemudi.node.runtime.OwnRuntime;
import kemudi.node.runtime.PullProxy;
import kemudi.node.runtime.RuntimeMonitor;
import kemudi.node.runtime.RuntimeRemoval;
import kemudi.node.runtime.SystemMounts;
import kemudi.node.streams.PodStreams;
import kemudi.node.usage.UsagePages;

/// Everything that makes a machine a node, wired in one place. Closing it leaves pods running.
public final class NodeAgent implements Component {
  /// What is chosen for one node.
  ///
  /// @param serving the certificate for the node's ports, and the authority of its callers
  /// @param taints set when the node first registers
  /// @param reserved `cpu`, `memory` and `ephemeral-storage` that pods may not request
  /// @param runtimeSocket an outside CRI runtime to use instead of our own containerd
  public record Options(
      Identity serving,
      Map<String, String> labels,
      List<Taint> taints,
      Map<String, Quantity> reserved,
      Optional<Path> runtimeSocket) {}

  private final NodeContext context;
  private final Options options;
  private final Depot depot;
  private final Lifecycle parts = new Lifecycle();
  private final CountDownLatch networkReady = new CountDownLatch(1);
  private Consumer<IpAddress> serverCalls = _ -> {};
  private Runnable shutdown = () -> {};

  /// `depot` is where the cluster's images are: on this machine, or on its server.
  public NodeAgent(NodeContext context, Options options, Depot depot) {
    this.depot = depot;
    this.context = context;
    this.options = options;
  }

  /// Before the start: hears where a server calls from to say that it has moved.
  public void onServerCall(Consumer<IpAddress> listener) {
    serverCalls = listener;
  }

  /// What all the parts of a node need of the machine.
  public static Needs needs() {
    return Containerd.needs()
        .and(NodeNetwork.needs())
        .and(Registry.needs())
        .and(new Needs(List.of(), List.of(new Needs.Port(Ports.NODE_AGENT, "the node agent"))));
  }

  /// The programs that only some features need, and that this node has found itself without.
  public static List<Needs.Tool> wishes(Layout layout) {
    return Stream.concat(FrontDoor.wishes(layout).stream(), BuildContainers.wishes(layout).stream())
        .toList();
  }

  /// Throws a [Problem] if this machine's kernel cannot run pods. It changes nothing.
  public static void checkKernel() {
    Cgroups.ofThisMachine().check();
    Forwarding.of(Layout.SYSTEM).check();
  }

  /// Launches our own containerd and returns at once, so that it starts while the API server does.
  /// It is optional and safe to repeat; skip it for a node with an outside runtime.
  public static void startRuntime(Layout layout) {
    ownRuntime(layout).launch();
  }

  private static OwnRuntime ownRuntime(Layout layout) {
    return new OwnRuntime(
        new Containerd(layout),
        NodeNetwork.cniConfigFolder(layout),
        NodeNetwork.cniPluginFolder(layout),
        Registry.hostsFolder(layout));
  }

  /// With no daemon running, ends all pods and containerd and undoes every change to the machine.
  /// It keeps data, and leaves nothing mounted in it.
  public static void undo(Layout layout) {
    Mounts mounts = new SystemMounts();
    PodFolders folders = new PodFolders(layout, mounts);
    try {
      FrontDoor.undo(layout);
      OutsideRuntime.endPods(layout);
      new RuntimeRemoval(new Containerd(layout), Cgroups.ofThisMachine(), mounts).run();
      folders.unmountAll();
      for (String podUid : folders.podUids()) {
        LogFiles.SYSTEM.remove(podUid);
      }
      LogFiles.SYSTEM.removeIfEmpty();
      StaticPods.undo(Path.of("/etc"));
    } catch (IOException e) {
      throw new Problem(
          "undo-failed",
          "Cannot clear away this node's pods: " + e,
          "Mend that and run the command again.",
          e);
    } finally {
      NodeNetwork.undo(layout);
    }
  }

  /// Returns once the ports listen, even if the server is away. The Node turns Ready by itself.
  @Override
  public void start() {
    checkKernel();
    Layout layout = context.layout();
    RuntimeMonitor.Keeper keeper =
        options
            .runtimeSocket()
            .<RuntimeMonitor.Keeper>map(socket -> new OutsideRuntime(layout, socket))
            .orElseGet(() -> ownRuntime(layout));
    CriRuntime runtime = parts.own(new CriRuntime(context.vertx(), keeper.socket()));
    RuntimeMonitor monitor = new RuntimeMonitor(runtime, keeper);
    NodeNetwork network = new NodeNetwork(context, options.runtimeSocket().isPresent());
    Registry registry = new Registry(context, options.serving(), depot, runtime::removeImage);
    Machine machine = new Machine(Path.of("/"), layout.data());
    Map<String, Quantity> allocatable = machine.allocatable(options.reserved());
    Cgroups cgroups = Cgroups.ofThisMachine();
    PodFolders folders = new PodFolders(layout, new SystemMounts());
    BuildCaches buildCaches = new BuildCaches(context);
    Pods pods =
        new Pods(
            context,
            new Surroundings(
                runtime,
                monitor::state,
                new Gates(
                    registry,
                    network,
                    new BuildContainers(context, buildCaches, registry::ownHosts)),
                parts.own(new LiveChecks(runtime, context.vertx())),
                cgroups,
                folders,
                LogFiles.SYSTEM,
                Path.of("/etc"),
                new Allowances(machine.memory(), cgroups.isUnified()),
                allocatable,
                new MachineGauges(
                    Path.of("/proc"),
                    List.of(layout.data(), new Containerd(layout).root()),
                    context.timers()),
                keeper.sandboxFilter(),
                options.runtimeSocket().isEmpty()));
    Registration registration =
        new Registration(
            context,
            machine,
            new Registration.Choices(options.labels(), options.taints(), allocatable),
            monitor::state,
            network::isReady,
            pods.warden()::conditions);
    pods.warden().onChange(registration::refresh);
    shutdown =
        () -> {
          registration.shutDown();
          pods.shutDown();
        };

    Prober prober =
        new Prober(pods::report)
            .aboutPod(
                ImageProbe.IMAGE,
                new ImageInquiry(
                    context.client(),
                    new PullTrial(context.client(), context.vertx(), registry),
                    runtime))
            .aboutNode(
                HostProbe.HOST,
                _ ->
                    HostProbe.answer(
                        HostFacts.read(
                            layout,
                            context.network(),
                            HostFacts.certificates(options.serving()),
                            context.timers().instant())))
            .aboutNode(ClockProbe.CLOCK, _ -> ClockProbe.answer(context.timers().instant()));

    new NetworkProbes(context).addTo(prober);
    monitor.onPodChange(pods::wake);
    monitor.onStateChange(pods::wakeAll);
    monitor.onStateChange(registration::refresh);
    network.onReady(monitor::recheck);
    network.onReady(registration::refresh);
    network.onReady(networkReady::countDown);

    // The Node comes early, since the network waits for the address range that it is given.
    parts.start(monitor);
    parts.start(registration);
    parts.start(network);
    parts.start(registry);
    parts.start(new PullProxy(context));
    parts.start(buildCaches);
    parts.start(pods);
    parts.start(new VolumeFolders(context, new SystemMounts()));
    parts.start(new FrontDoor(context, options.serving()));
    parts.start(new PortReport(context));
    parts.start(
        new HttpListener(
                "the node agent",
                context.vertx(),
                HttpListener.secure(IpAddress.ANY, Ports.NODE_AGENT, options.serving()),
                new ServerCalls(
                    serverCalls,
                    new AgentApi(
                        context,
                        pods::report,
                        LogFiles.SYSTEM,
                        new SourceUploads(context, folders),
                        parts.own(new PodStreams(pods::report, runtime.streams(), context.vertx())),
                        new UsagePages(context, cgroups, pods::reports, runtime::layers)::serve,
                        prober)))
            .onlyFor(
                new Perimeter(Exposure::ofApi, context.informers(), context.network().pods())));
  }

  /// Waits until this very process serves rules and DNS, and returns whether it does. The Node's
  /// Ready condition cannot say: it may be left over from the last daemon.
  public boolean awaitNetwork(Duration patience) {
    try {
      return networkReady.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  /// For a machine that is going off: stops every pod with its hooks and grace period.
  public void shutDown() {
    shutdown.run();
  }

  private record Gates(Registry registry, NodeNetwork network, BuildContainers builds)
      implements Surroundings.Gates {
    @Override
    public Cri.ContainerConfig equip(Pod pod, Cri.ContainerConfig container) throws IOException {
      return builds.equip(pod, container);
    }

    @Override
    public Optional<String> imageRefusal(String namespace, String image) {
      return registry.refusal(namespace, image);
    }

    @Override
    public void admit(Pod pod, IpAddress address) {
      network.admit(pod, address);
    }

    @Override
    public void release(String podUid) {
      network.release(podUid);
    }
  }

  @Override
  public void close() {
    parts.close();
  }
}
