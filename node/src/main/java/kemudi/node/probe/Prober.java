package kemudi.node.probe;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.Probe;
import kemudi.node.pods.plan.Report;

/// Hands each probe to whatever answers it. The caller has been authorized by then, but its
/// arguments are still a stranger's text.
public final class Prober {
  /// Answers a probe about the node. It throws [IllegalArgumentException] for wrong arguments.
  @FunctionalInterface
  public interface OfNode {
    JsonObject answer(JsonObject arguments) throws IOException, InterruptedException;
  }

  /// Answers a probe about one pod, with no more than a command in that pod could learn.
  @FunctionalInterface
  public interface OfPod {
    JsonObject answer(Report pod, JsonObject arguments) throws IOException, InterruptedException;
  }

  private final Function<ObjectKey, Optional<Report>> reports;
  private final Map<String, OfNode> ofNode = new HashMap<>();
  private final Map<String, OfPod> ofPod = new HashMap<>();

  public Prober(Function<ObjectKey, Optional<Report>> reports) {
    this.reports = reports;
  }

  /// Call it before the node's port opens.
  public Prober aboutNode(String name, OfNode probe) {
    ofNode.put(name, probe);
    return this;
  }

  /// Call it before the node's port opens.
  public Prober aboutPod(String name, OfPod probe) {
    ofPod.put(name, probe);
    return this;
  }

  public void serve(Exchange exchange) throws IOException, InterruptedException {
    reply(exchange, named(ofNode, exchange).answer(arguments(exchange)));
  }

  public void serve(Exchange exchange, ObjectKey pod) throws IOException, InterruptedException {
    OfPod probe = named(ofPod, exchange);
    Report report =
        reports
            .apply(pod)
            .orElseThrow(() -> ApiException.of(404, "NotFound", "pod does not exist"));
    reply(exchange, probe.answer(report, arguments(exchange)));
  }

  private static <T> T named(Map<String, T> probes, Exchange exchange) {
    if (!exchange.method().equals("POST")) { // a GET takes only the right to read
      throw ApiException.methodNotAllowed();
    }
    String name = parameter(exchange, Probe.NAME, "");
    return Optional.ofNullable(probes.get(name))
        .orElseThrow(
            () -> ApiException.badRequest("this node's release has no probe \"" + name + "\""));
  }

  private static JsonObject arguments(Exchange exchange) {
    try {
      return JsonReader.readObject(parameter(exchange, Probe.ARGUMENTS, "{}"));
    } catch (MalformedException e) {
      throw ApiException.badRequest("the probe's arguments are no JSON object: " + e.getMessage());
    }
  }

  private static String parameter(Exchange exchange, String name, String fallback) {
    return exchange.parameters().getOrDefault(name, List.of()).stream()
        .findFirst()
        .orElse(fallback);
  }

  private static void reply(Exchange exchange, JsonObject answer) throws IOException {
    exchange.send(200, "application/json", JsonWriter.bytes(answer));
  }
}
