package kemudi.junit;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import kemudi.junit.internal.EmbeddedCluster;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.node.simulated.SimulatedNodes;
import org.jspecify.annotations.Nullable;

/// A running cluster. [KemudiTest] injects one; [#start] makes one without JUnit. Any number run
/// side by side and share nothing, and every method may be called from any thread.
public final class KemudiCluster implements AutoCloseable {
  private static final int MOST_NODES = 100;

  private final Lifecycle parts = new Lifecycle();
  private final EmbeddedCluster cluster = parts.own(new EmbeddedCluster());
  private @Nullable KubernetesClient client;
  private volatile boolean closed;

  private KemudiCluster() {}

  /// Starts a cluster with no nodes, and returns once its API answers.
  public static KemudiCluster start() {
    return start(0);
  }

  /// Starts a cluster with simulated nodes, `node-1` and so on, and returns once they are Ready.
  public static KemudiCluster start(int nodes) {
    if (nodes < 0 || nodes > MOST_NODES) {
      throw new IllegalArgumentException(
          "A cluster starts with 0 to " + MOST_NODES + " nodes, not " + nodes);
    }
    KemudiCluster started = new KemudiCluster();
    try {
      started.cluster.addNodes(
          IntStream.rangeClosed(1, nodes).mapToObj(number -> "node-" + number).toList(), Map.of());
      return started;
    } catch (RuntimeException e) {
      started.close();
      throw e;
    }
  }

  /// Where the API listens, such as `https://127.0.0.1:40123`.
  public URI url() {
    return running().url();
  }

  /// The administrator's kubeconfig, for any client or for `kubectl`. It ends with the cluster.
  public Path kubeconfig() {
    return running().kubeconfig();
  }

  String kubeconfigText() {
    return running().kubeconfigText();
  }

  /// The administrator's fabric8 client, in namespace `default`, which is closed with the cluster.
  /// If something else has closed it, as an operator does when it stops, this makes another. No
  /// other method needs fabric8 on the class path.
  public synchronized KubernetesClient client() {
    String kubeconfig = kubeconfigText();
    if (client == null || Fabric8.isClosed(client)) {
      client = Fabric8.client(kubeconfig, parts);
    }
    return client;
  }

  /// Adds a simulated node, or switches a stopped one on again, and returns once it is Ready.
  public void addNode(String name, Map<String, String> labels) {
    running().addNodes(List.of(name), Map.copyOf(labels));
  }

  /// Switches a simulated node off, as a power cut does. Its Node and its pods stay in the API.
  public void stopNode(String name) {
    running().nodes().stop(name);
  }

  /// The pods of any namespace that match a label selector such as `app=web`, now or later.
  public SimulatedPods pods(String labelSelector) {
    Selector selector = Selector.parse(labelSelector);
    return new SimulatedPods(withNodes(), pod -> selector.matches(pod.labels()));
  }

  /// The pod that has this name, now or later.
  public SimulatedPods pod(String namespace, String name) {
    ObjectKey key = new ObjectKey(namespace, name);
    return new SimulatedPods(withNodes(), pod -> pod.key().equals(key));
  }

  /// Makes an image, spelled as in the pod, impossible to pull: `ErrImagePull`, then
  /// `ImagePullBackOff`.
  public void failPulls(String image) {
    withNodes().failPulls(image);
  }

  /// Forgets all that pods and images were told. No object changes but by what pods then do.
  public void resetPods() {
    running().nodes().reset();
  }

  private SimulatedNodes withNodes() {
    SimulatedNodes nodes = running().nodes();
    if (nodes.names().isEmpty()) {
      throw new IllegalStateException(
          "No pod runs, because the cluster has no node. Use @KemudiTest(nodes = 1), or call addNode first.");
    }
    return nodes;
  }

  private EmbeddedCluster running() {
    if (closed) {
      throw new IllegalStateException("This cluster has been closed");
    }
    return cluster;
  }

  /// Stops the cluster, ends its threads and deletes its files. A second call does nothing.
  @Override
  public synchronized void close() {
    closed = true;
    parts.close();
  }
}
