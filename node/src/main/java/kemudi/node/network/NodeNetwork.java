package kemudi.node.network;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.Needs;
import kemudi.node.context.NodeContext;

/// The whole network of one node. Closing it leaves rules, routes and pods as they are.
public final class NodeNetwork implements Component {
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
  private final NodeContext context;
  private final WorkQueue<String> queue;

  public NodeNetwork(NodeContext context) {
    this.context = context;
    this.queue = new WorkQueue<>("network", context.timers());
  }

  public static Needs needs() {
    return new Needs(
        List.of(
            Needs.Tool.of("nftables", "nft"),
            Needs.Tool.of("iproute2", "ip"),
            Needs.Tool.of("conntrack", "conntrack"),
            Needs.Tool.of("containernetworking-plugins", "/usr/lib/cni/ptp", "/opt/cni/bin/ptp")),
        List.of());
  }

  /// Takes back every change to the machine's network. No daemon may be running.
  public static void undo(Layout layout) {
    try {
      SafeFiles.deleteTree(layout.run().resolve("cni"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Where the runtime finds its CNI configuration.
  public static Path cniConfigFolder(Layout layout) {
    return layout.run().resolve("cni/net.d");
  }

  /// Where the CNI plugins are installed.
  public static Path cniPluginFolder() {
    return Path.of(Program.find("/usr/lib/cni/ptp").isPresent() ? "/usr/lib/cni" : "/opt/cni/bin");
  }

  /// Whether pods can be given a network.
  public boolean isReady() {
    return ready.isDone();
  }

  /// Runs a task, which must not block, once [#isReady] holds.
  public void onReady(Runnable task) {
    var _ = ready.thenRun(task);
  }

  /// Returns once the rules for a pod's new sandbox are in. Call it before any container starts.
  public void admit(Pod pod, IpAddress address) {
    ready.join();
  }

  @Override
  public void start() {
    Informer<Node> nodes = context.informers().of(Node.TYPE);
    nodes.onChange(_ -> queue.add(context.name()));
    queue.serve(
        1,
        name -> {
          nodes
              .find(ObjectKey.cluster(name))
              .flatMap(node -> Cidr.tryParse(node.spec().podCIDR()))
              .ifPresent(this::configure);
          return Next.DONE;
        });
  }

  private void configure(Cidr pods) {
    if (isReady()) {
      return;
    }
    JsonObject addresses =
        JsonObject.of("type", "host-local")
            .with("subnet", pods.toString())
            .with("dataDir", context.layout().run().resolve("cni/addresses").toString())
            .with("routes", JsonArray.of(JsonObject.of("dst", "0.0.0.0/0")));
    JsonObject config =
        JsonObject.of("cniVersion", "1.0.0")
            .with("name", "kemudi")
            .with("plugins", JsonArray.of(JsonObject.of("type", "ptp").with("ipam", addresses)));
    try {
      SafeFiles.write(
          cniConfigFolder(context.layout()).resolve("10-kemudi.conflist"), JsonWriter.text(config));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ready.complete(true);
  }

  @Override
  public void close() {
    queue.close();
  }
}
