package kemudi.server.metrics;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import kemudi.model.api.core.Node;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Threads;
import kemudi.model.lifecycle.Timers;
import kemudi.model.workload.StatusConditions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Asks nodes for their summaries, all at once. Callers that come close together share one answer,
/// and a node that gives none holds up only the first of them.
public final class Summaries implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(5);
  static final Duration FRESH = Duration.ofSeconds(2);
  static final Duration REST = Duration.ofSeconds(10);

  private static final Logger LOG = LoggerFactory.getLogger(Summaries.class);
  private static final String PATH = "/stats/summary?only_cpu_and_memory=true";
  private static final int MOST_BYTES = 3 << 20;

  /// Gets a path from a node's agent.
  @FunctionalInterface
  public interface Agents {
    InputStream open(String nodeName, String target, Duration patience) throws IOException;
  }

  private final Timers timers;
  private final Agents agents;
  private final Threads threads = new Threads("node summaries");
  private final Map<String, CompletableFuture<Optional<JsonObject>>> recent =
      new ConcurrentHashMap<>();

  public Summaries(Timers timers, Agents agents) {
    this.timers = timers;
    this.agents = agents;
  }

  /// By name, the summaries of those that answer in time. One known to be lost is not asked.
  Map<String, JsonObject> of(List<Node> nodes) {
    Map<String, CompletableFuture<Optional<JsonObject>>> asked = new HashMap<>();
    nodes.stream()
        .filter(node -> !StatusConditions.status(node, "Ready").equals("Unknown"))
        .forEach(node -> asked.put(node.name(), ask(node.name())));
    Map<String, JsonObject> answers = new HashMap<>();
    asked.forEach((name, answer) -> outcome(answer).ifPresent(json -> answers.put(name, json)));
    return answers;
  }

  private CompletableFuture<Optional<JsonObject>> ask(String node) {
    CompletableFuture<Optional<JsonObject>> answer = new CompletableFuture<>();
    CompletableFuture<Optional<JsonObject>> earlier = recent.putIfAbsent(node, answer);
    if (earlier != null) {
      return earlier;
    }
    Timers.Timer deadline =
        timers.after(PATIENCE, () -> settle(node, answer, Optional.empty(), REST));
    threads.start(
        () -> {
          settle(node, answer, fetch(node), FRESH);
          deadline.cancel();
        });
    return answer;
  }

  private void settle(
      String node,
      CompletableFuture<Optional<JsonObject>> answer,
      Optional<JsonObject> summary,
      Duration kept) {
    if (!answer.isDone()) {
      var _ = timers.after(kept, () -> recent.remove(node, answer));
      answer.complete(summary);
    }
  }

  private Optional<JsonObject> fetch(String node) {
    try (InputStream body = agents.open(node, PATH, PATIENCE.plus(REST))) {
      return Optional.of(JsonReader.readObject(body.readNBytes(MOST_BYTES)));
    } catch (IOException | ApiException | MalformedException e) {
      LOG.debug("node {} gave no summary: {}", node, e.getMessage());
      return Optional.empty();
    }
  }

  private static Optional<JsonObject> outcome(CompletableFuture<Optional<JsonObject>> answer) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      throw new Stopped(e);
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    threads.close();
  }
}
