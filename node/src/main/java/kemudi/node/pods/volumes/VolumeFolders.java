package kemudi.node.pods.volumes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import kemudi.model.api.core.Node;
import kemudi.model.client.Client;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.model.storage.FolderOrder;
import kemudi.node.context.NodeContext;
import kemudi.node.runtime.Mounts;

/// Makes and deletes the folders of built-in volumes on this node, when the server orders it.
public final class VolumeFolders implements Component {
  private static final Pattern NAME = Pattern.compile("pvc-[0-9a-f-]{36}_.+");

  private final Client client;
  private final Informer<Node> nodes;
  private final ObjectKey self;
  private final UnaryOperator<FolderOrder> hands;
  private final WorkQueue<String> queue;

  public VolumeFolders(NodeContext context, Mounts mounts) {
    this(
        context,
        (FolderOrder order) -> carryOut(order, FolderOrder.home(context.layout()), mounts));
  }

  /// `hands` carries out an order, and returns the answer to it.
  public VolumeFolders(NodeContext context, UnaryOperator<FolderOrder> hands) {
    this.hands = hands;
    client = context.client();
    nodes = context.informers().of(Node.TYPE);
    self = ObjectKey.cluster(context.name());
    queue = new WorkQueue<>("volume folders", context.timers());
  }

  @Override
  public void start() {
    nodes.onEvent(
        (_, node) -> {
          if (node != null && node.key().equals(self)) {
            FolderOrder.on(node).stream()
                .filter(FolderOrder::isOpen)
                .forEach(order -> queue.add(order.volume()));
          }
        });
    queue.serve(4, this::serve);
  }

  /// Reads the order from the server, because a remembered one may have been withdrawn since.
  private Next serve(String volume) {
    Node node = client.find(Node.TYPE, self).orElse(Node.EMPTY);
    for (FolderOrder order : FolderOrder.on(node)) {
      if (order.volume().equals(volume) && order.isOpen()) {
        FolderOrder answer = hands.apply(order);
        client.update(answer.writtenOn(node));
        return answer.isOpen() ? Next.after(Duration.ofSeconds(30)) : Next.DONE;
      }
    }
    return Next.DONE;
  }

  /// Touches only a folder that is named after its volume, whatever the order says.
  static FolderOrder carryOut(FolderOrder order, Path home, Mounts mounts) {
    try {
      Path folder = home.resolve(order.path()).normalize();
      Path parent = folder.getParent();
      String name = String.valueOf(folder.getFileName());
      if (parent == null
          || !NAME.matcher(name).matches()
          || !name.startsWith(order.volume() + "_")) {
        throw new IOException(folder + " is not a folder that was made for this volume");
      }
      boolean making = order.stage() == FolderOrder.Stage.MAKE;
      if (making) {
        if (!Files.isDirectory(parent)) {
          Files.setAttribute(Files.createDirectories(parent), "unix:mode", 0700);
        }
        if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
          Files.createDirectory(folder);
        }
        Files.setAttribute(folder, "unix:mode", 0777);
      } else {
        mounts.unmountBelow(folder);
        SafeFiles.deleteTree(folder);
      }
      SafeFiles.sync(parent);
      return new FolderOrder(
          order.volume(),
          making ? FolderOrder.Stage.MADE : FolderOrder.Stage.DELETED,
          folder.toString(),
          "");
    } catch (IOException | Problem | IllegalArgumentException e) {
      return new FolderOrder(order.volume(), order.stage(), order.path(), e.toString());
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
