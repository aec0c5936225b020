package kemudi.app.backup;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.server.store.Dump;

/// Decides what changes in a backup's objects when one machine takes the place of all its servers.
///
/// The Nodes of the old servers go, and their pods are scheduled anew, at once and also those that
/// no controller would replace. Workers keep their Nodes and pods. What the servers wrote about
/// each other goes too.
final class Succession {
  static final String LEASES = "leases.coordination.k8s.io/";

  private static final String NODES = "nodes/";
  private static final String SERVER_FINALIZER = "kemudi.io/server";

  /// The servers' lists of images are made anew from the restored disk, which an old one would
  /// undo.
  private static final List<String> ABOUT_SERVERS =
      List.of(
          "configmaps/kube-system/kemudi-images-",
          LEASES + "kube-system/kemudi-server-",
          LEASES + "kube-system/kube-controller-manager");

  private Succession() {}

  static Dump plan(Snapshot snapshot, String successor) {
    SortedMap<String, byte[]> objects = new TreeMap<>(snapshot.dump().objects());
    objects.keySet().removeIf(key -> ABOUT_SERVERS.stream().anyMatch(key::startsWith));
    Set<String> gone = new HashSet<>();
    for (String key : keysUnder(NODES, objects)) {
      Node node = Node.TYPE.view(JsonReader.readObject(requireNonNull(objects.get(key))));
      List<String> finalizers = node.metadata().finalizers();
      if (node.name().equals(successor)) {
        List<String> others =
            finalizers.stream().filter(each -> !each.equals(SERVER_FINALIZER)).toList();
        if (!others.equals(finalizers)) {
          objects.put(
              key,
              JsonWriter.bytes(
                  node.editMetadata(metadata -> metadata.withFinalizers(others)).json()));
        }
      } else if (node.name().equals(snapshot.server()) || finalizers.contains(SERVER_FINALIZER)) {
        gone.add(node.name());
        objects.remove(key);
      }
    }
    for (String key : keysUnder("pods/", objects)) {
      Pod pod = Pod.TYPE.view(JsonReader.readObject(requireNonNull(objects.get(key))));
      if (gone.contains(pod.spec().nodeName()) && canMove(pod)) {
        objects.put(key, JsonWriter.bytes(unbound(pod.json())));
      }
    }
    return new Dump(
        snapshot.dump().revision(),
        snapshot.dump().newestSecret(),
        objects,
        snapshot.dump().claims());
  }

  private static List<String> keysUnder(String prefix, Map<String, byte[]> objects) {
    return objects.keySet().stream().filter(key -> key.startsWith(prefix)).toList();
  }

  /// The others are deleted, as any pod is whose Node has gone.
  private static boolean canMove(Pod pod) {
    return !pod.isDeleting()
        && !Set.of("Succeeded", "Failed").contains(pod.status().phase())
        && !pod.metadata().annotations().containsKey("kubernetes.io/config.mirror")
        && pod.metadata().ownerReferences().stream()
            .noneMatch(owner -> owner.kind().equals("DaemonSet"));
  }

  private static JsonObject unbound(JsonObject pod) {
    return pod.edit("spec", spec -> spec.without("nodeName"))
        .edit(
            "status",
            status -> JsonObject.of("phase", "Pending").with("qosClass", status.get("qosClass")));
  }
}
