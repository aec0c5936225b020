package kemudi.model.storage;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kemudi.model.api.core.Node;
import kemudi.model.host.Layout;

/// What the server asks of a node about one volume's folder, and the node's answer. It is an
/// annotation of the Node, which both may write, so a node needs no right to write volumes.
///
/// @param path of the folder. Until it is made, it may be relative to [#home].
/// @param error why the node's last try failed, or ""
public record FolderOrder(String volume, Stage stage, String path, String error) {
  private static final String PREFIX = "volumes.kemudi/";

  /// The server writes `MAKE` and `DELETE`, and the node the other two.
  public enum Stage {
    MAKE,
    MADE,
    DELETE,
    DELETED
  }

  /// Where a node keeps volumes unless a setting says otherwise.
  public static Path home(Layout layout) {
    return layout.data().resolve("volumes");
  }

  public static List<FolderOrder> on(Node node) {
    List<FolderOrder> orders = new ArrayList<>();
    node.annotations()
        .forEach(
            (key, value) -> {
              if (key.startsWith(PREFIX)) {
                String[] lines = value.split("\n", 3);
                Arrays.stream(Stage.values())
                    .filter(stage -> lines.length > 1 && stage.name().equals(lines[0]))
                    .forEach(
                        stage ->
                            orders.add(
                                new FolderOrder(
                                    key.substring(PREFIX.length()),
                                    stage,
                                    lines[1],
                                    lines.length > 2 ? lines[2] : "")));
              }
            });
    return orders;
  }

  public Node writtenOn(Node node) {
    return node.editMetadata(
        metadata ->
            metadata.putInAnnotations(
                PREFIX + volume, stage + "\n" + path + (error.isEmpty() ? "" : "\n" + error)));
  }

  public Node removedFrom(Node node) {
    return node.editMetadata(metadata -> metadata.removeFromAnnotations(PREFIX + volume));
  }

  public boolean isOpen() {
    return stage == Stage.MAKE || stage == Stage.DELETE;
  }
}
