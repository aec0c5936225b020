package kemudi.node.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.PodStatus;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.settings.Settings;
import kemudi.node.context.NodeContext;
import kemudi.node.network.pods.LocalPods;
import kemudi.node.network.policy.Policies;
import kemudi.node.network.services.ServiceCatalog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// What the network was last told of the cluster, on disk. A daemon that starts while the server is
/// away answers DNS, holds ports and heals rules from it.
final class Recollection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Recollection.class);
  private static final Duration DELAY = Duration.ofSeconds(2);

  /// The file is written whole, so a larger one is written less often, and what keeping it costs a
  /// second stays the same. A stop saves it at once; only a crash leaves it this far behind.
  private static final long BYTES_A_SECOND = 100_000;

  private static final long FORMAT = 1;

  private final Path file;
  private final ServiceCatalog catalog;
  private final Informer<Node> nodes;
  private final Informer<ConfigMap> settings;
  private final Policies policies;
  private final LocalPods pods;
  private final WorkQueue<Path> queue;
  private final AtomicBoolean unsaved = new AtomicBoolean(true);
  private volatile boolean saving;
  private volatile Duration delay = DELAY;

  Recollection(NodeContext context, ServiceCatalog catalog, Policies policies, LocalPods pods) {
    this.file = file(context.layout());
    this.catalog = catalog;
    this.nodes = context.informers().of(Node.TYPE);
    this.settings = Settings.informer(context.informers());
    this.policies = policies;
    this.pods = pods;
    this.queue = new WorkQueue<>("network recollection", context.timers());
  }

  static Path file(Layout layout) {
    return layout.data().resolve("network/last-known.json");
  }

  /// Begins to keep the file current. Call it once the informers are synced.
  void begin() {
    saving = true;
    changed();
    queue.serve(1, _ -> save());
  }

  void changed() {
    unsaved.set(true);
    queue.addAfter(file, delay);
  }

  /// Seeds the informers, and returns whether there was anything to seed them with.
  boolean restore() {
    if (!Files.exists(file)) {
      return false;
    }
    try {
      JsonObject saved = JsonReader.readObject(Files.readAllBytes(file));
      if (saved.integer("format") != FORMAT) {
        return false;
      }
      settings.seed(read(saved, "settings", ConfigMap.TYPE));
      nodes.seed(read(saved, "nodes", Node.TYPE));
      catalog.services().seed(read(saved, "services", Service.TYPE));
      catalog.slices().seed(read(saved, "slices", EndpointSlice.TYPE));
      pods.remember(read(saved, "localPods", Pod.TYPE));
      policies.informer().seed(read(saved, "policies", NetworkPolicy.TYPE));
      policies
          .peers()
          .ifPresent(
              peers -> {
                peers.namespaces().seed(read(saved, "namespaces", Namespace.TYPE));
                peers.pods().seed(read(saved, "pods", Pod.TYPE));
              });
      return true;
    } catch (IOException | MalformedException e) {
      LOG.warn("{} is unreadable, so the network waits for the server: {}", file, e.getMessage());
      return false;
    }
  }

  private synchronized Next save() {
    if (!saving || !unsaved.getAndSet(false)) {
      return Next.DONE;
    }
    Optional<Policies.Peers> peers = policies.peers();
    JsonObject saved =
        JsonObject.EMPTY
            .with("format", FORMAT)
            .with("settings", written(settings.list()))
            .with("nodes", written(nodes.list()))
            .with("services", written(catalog.services().list()))
            .with("slices", written(catalog.slices().list()))
            .with(
                "localPods",
                written(
                    pods.list().stream()
                        .map(
                            link ->
                                outline(link.pod())
                                    .editStatus(
                                        status -> status.withPodIP(link.address().toString())))
                        .toList()))
            .with("policies", written(policies.informer().list()))
            .with(
                "namespaces",
                written(peers.map(known -> known.namespaces().list()).orElse(List.of())))
            .with(
                "pods",
                written(
                    peers.stream()
                        .flatMap(known -> known.pods().list().stream())
                        .map(Recollection::outline)
                        .toList()));
    try {
      byte[] bytes = JsonWriter.bytes(saved);
      delay = delayAfter(bytes.length);
      SafeFiles.write(file, bytes, "rw-------");
      return Next.DONE;
    } catch (IOException e) {
      unsaved.set(true);
      throw new Problem(
          "data-unwritable",
          file + " cannot be written: " + e.getMessage(),
          "Free some space on its disk.",
          e);
    }
  }

  static Duration delayAfter(long bytesWritten) {
    return Duration.ofSeconds(Math.max(DELAY.toSeconds(), bytesWritten / BYTES_A_SECOND));
  }

  /// What rules need of a pod, which leaves out its commands and environment.
  private static Pod outline(Pod pod) {
    UnaryOperator<Container> ports =
        container ->
            new Container(
                    JsonObject.EMPTY.with("restartPolicy", container.json().get("restartPolicy")))
                .withPorts(container.ports());
    PodSpec spec = pod.spec();
    return Pod.TYPE
        .named(pod.key())
        .editMetadata(metadata -> metadata.withUid(pod.uid()).withLabels(pod.labels()))
        .withSpec(
            PodSpec.EMPTY
                .withNodeName(spec.nodeName())
                .withHostNetwork(spec.hostNetwork())
                .withContainers(spec.containers().stream().map(ports).toList())
                .withInitContainers(spec.initContainers().stream().map(ports).toList()))
        .withStatus(
            PodStatus.EMPTY.withPhase(pod.status().phase()).withPodIP(pod.status().podIP()));
  }

  private static JsonArray written(List<? extends Resource<?>> objects) {
    return JsonArray.from(
        objects,
        object -> object.json().edit("metadata", metadata -> metadata.without("managedFields")));
  }

  private static <T extends Resource<T>> List<T> read(
      JsonObject saved, String name, ResourceType<T> type) {
    return saved.array(name).objects().stream().map(type::view).toList();
  }

  @Override
  public void close() {
    queue.close();
    save();
  }
}
