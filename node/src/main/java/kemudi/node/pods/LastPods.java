package kemudi.node.pods;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Next;
import kemudi.model.control.Overlay;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Component;
import kemudi.node.context.NodeContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The node's pods as they last were, on disk: the API's, for a daemon that starts while the server
/// is away, and the static ones, whose status is kept nowhere else.
final class LastPods implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(LastPods.class);
  private static final Duration DELAY = Duration.ofSeconds(1);
  private static final long FORMAT = 1;

  private final Path file;
  private final Overlay<Pod> pods;
  private final WorkQueue<Path> queue;
  private JsonObject saved = JsonObject.EMPTY;
  private boolean started;

  LastPods(NodeContext context) {
    this.file = context.layout().data().resolve("last-pods.json");
    this.pods = context.podOverlay();
    this.queue = new WorkQueue<>("last pods", context.timers());
  }

  /// Pins the static pods again.
  @Override
  public synchronized void start() {
    try {
      JsonObject found =
          Files.exists(file) ? JsonReader.readObject(Files.readAllBytes(file)) : JsonObject.EMPTY;
      saved = found.integer("format") == FORMAT ? found : JsonObject.EMPTY;
    } catch (IOException | MalformedException e) {
      LOG.warn("{} is unreadable, so pods wait for the server: {}", file, e.getMessage());
    }
    read("static").forEach(pods::pin);
    started = true;
    pods.seen().onEvent((_, _) -> queue.addAfter(file, DELAY));
    queue.addAfter(file, DELAY);
    queue.serve(1, _ -> save());
  }

  /// Takes the API's pods to be what they were, until the server says otherwise.
  synchronized void recall() {
    pods.stored().seed(read("bound"));
  }

  private List<Pod> read(String name) {
    return saved.array(name).objects().stream().map(Pod.TYPE::view).toList();
  }

  private synchronized Next save() {
    JsonObject now =
        JsonObject.EMPTY
            .with("format", FORMAT)
            .with("static", written(pods.pinned()))
            .with(
                "bound",
                pods.stored().isSynced() ? written(pods.stored().list()) : saved.array("bound"));
    try {
      if (started && !now.equals(saved)) {
        SafeFiles.write(file, JsonWriter.bytes(now), "rw-------");
        saved = now;
      }
      return Next.DONE;
    } catch (IOException e) {
      LOG.warn("{} cannot be written: {}", file, e.toString());
      return Next.after(Duration.ofSeconds(30));
    }
  }

  private static JsonArray written(List<Pod> list) {
    return JsonArray.from(
        list.stream().sorted(Comparator.comparing(Pod::key)).toList(),
        pod ->
            pod.json()
                .edit(
                    "metadata",
                    metadata -> metadata.without("managedFields").without("resourceVersion")));
  }

  @Override
  public void close() {
    queue.close();
    save();
  }
}
