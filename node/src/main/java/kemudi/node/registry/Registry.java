package kemudi.node.registry;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.Ports;
import kemudi.model.pki.Identity;
import kemudi.node.context.Needs;
import kemudi.node.context.NodeContext;

/// The registry as one part of a node.
public final class Registry implements Component {
  public Registry(NodeContext context, Identity serving) {}

  public static Needs needs() {
    return new Needs(List.of(), List.of(new Needs.Port(Ports.REGISTRY, "the registry")));
  }

  /// The folder that containerd takes as its registry `config_path`.
  public static Path hostsFolder(Layout layout) {
    return layout.run().resolve("registry-hosts");
  }

  /// Why a pod of this namespace may not use an image; nothing for an image from outside.
  public Optional<String> refusal(String namespace, String image) {
    return Optional.empty();
  }

  @Override
  public void start() {}

  @Override
  public void close() {}
}
