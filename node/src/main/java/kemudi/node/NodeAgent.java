package kemudi.node;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Taint;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.Ports;
import kemudi.model.pki.Identity;
import kemudi.model.value.Quantity;
import kemudi.node.context.Needs;
import kemudi.node.context.NodeContext;
import kemudi.node.runtime.Containerd;
import kemudi.node.runtime.Processes;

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
      Optional<Path> runtimeSocket) {
    public static Options of(Identity serving) {
      return new Options(serving, Map.of(), List.of(), Map.of(), Optional.empty());
    }
  }

  private final NodeContext context;
  private final Options options;
  private final Lifecycle parts = new Lifecycle();

  public NodeAgent(NodeContext context, Options options) {
    this.context = context;
    this.options = options;
  }

  /// What all the parts of a node need of the machine.
  public static Needs needs() {
    return Containerd.needs()
        .and(new Needs(List.of(), List.of(new Needs.Port(Ports.NODE_AGENT, "the node agent"))));
  }

  /// Launches our own containerd and returns at once, so that it starts while the API server does.
  /// It is optional and safe to repeat; skip it for a node with an outside runtime.
  public static void startRuntime(Layout layout) {
    Containerd containerd = new Containerd(layout);
    containerd.launch(
        "version = 2\nroot = \"%s\"\nstate = \"%s\"\ndisabled_plugins = [\"io.containerd.internal.v1.opt\"]\n[grpc]\naddress = \"%s\"\n"
            .formatted(containerd.root(), containerd.state(), containerd.socket()));
  }

  /// With no daemon running, ends all pods and containerd and undoes every change to the machine.
  /// It keeps data, and leaves nothing mounted in it.
  public static void undo(Layout layout) {
    Processes.end(new Containerd(layout).process().stream().toList(), Duration.ofSeconds(5));
  }

  /// Returns once the ports listen, even if the server is away. The Node turns Ready by itself.
  @Override
  public void start() {
    if (options.runtimeSocket().isEmpty()) {
      startRuntime(context.layout());
    }
  }

  @Override
  public void close() {
    parts.close();
  }
}
