package kemudi.node.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.object.ObjectKey;
import kemudi.node.builds.SourceUploads;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.logs.LogFiles;
import kemudi.node.pods.plan.Report;
import kemudi.node.probe.Prober;
import kemudi.node.streams.PodStreams;

/// What the node's port answers. Errors are plain text, which the API server passes on.
public final class AgentApi implements HttpListener.Handler {
  private final Doorkeeper doorkeeper;
  private final ContainerLogs logs;
  private final SourceUploads uploads;
  private final PodStreams streams;
  private final Prober prober;
  private final HttpListener.Handler usage;

  public AgentApi(
      NodeContext context,
      Function<ObjectKey, Optional<Report>> reports,
      LogFiles files,
      SourceUploads uploads,
      PodStreams streams,
      HttpListener.Handler usage,
      Prober prober) {
    this.prober = prober;
    this.doorkeeper = new Doorkeeper(context.client(), context.name(), context.timers());
    this.uploads = uploads;
    this.streams = streams;
    this.usage = usage;
    this.logs = new ContainerLogs(reports, files, context.timers());
  }

  @Override
  public void handle(Exchange exchange) throws IOException, InterruptedException {
    List<String> path = List.of(exchange.path().replaceFirst("^/", "").split("/", -1));
    try (var _ = doorkeeper.admit(exchange, isOfUsage(path) ? path.getFirst() : "proxy")) {
      route(exchange, path);
    } catch (ApiException e) {
      refuse(exchange, e.code(), e.getMessage());
    } catch (IllegalArgumentException e) {
      refuse(exchange, 400, "the request cannot be read: " + e.getMessage());
    }
  }

  private void route(Exchange exchange, List<String> path)
      throws IOException, InterruptedException {
    if (isOfUsage(path)) {
      requireGet(exchange);
      usage.handle(exchange);
    } else if (path.size() == 4 && path.getFirst().equals("containerLogs")) {
      requireGet(exchange);
      logs.serve(exchange, new ObjectKey(path.get(1), path.get(2)), path.get(3));
    } else if (path.size() == 3
        && path.getFirst().equals("buildSource")
        && exchange.method().equals("PUT")) {
      uploads.receive(exchange, new ObjectKey(path.get(1), path.get(2)));
    } else if (path.size() == 4 && path.getFirst().equals("exec")) {
      streams.exec(exchange, new ObjectKey(path.get(1), path.get(2)), path.get(3));
    } else if (path.size() == 4 && path.getFirst().equals("attach")) {
      streams.attach(exchange, new ObjectKey(path.get(1), path.get(2)), path.get(3));
    } else if (path.size() == 3 && path.getFirst().equals("portForward")) {
      streams.portForward(exchange, new ObjectKey(path.get(1), path.get(2)));
    } else if (path.size() == 3 && path.getFirst().equals("probe")) {
      prober.serve(exchange, new ObjectKey(path.get(1), path.get(2)));
    } else if (path.equals(List.of("probe"))) {
      prober.serve(exchange);
    } else if (path.equals(List.of("healthz"))) {
      requireGet(exchange);
      exchange.send(200, "text/plain", "ok".getBytes(UTF_8));
    } else {
      throw ApiException.of(404, "NotFound", "404 page not found");
    }
  }

  private static boolean isOfUsage(List<String> path) {
    return List.of("metrics", "stats").contains(path.getFirst());
  }

  private static void requireGet(Exchange exchange) {
    if (!exchange.method().equals("GET")) {
      throw ApiException.methodNotAllowed();
    }
  }

  private static void refuse(Exchange exchange, int code, String message) throws IOException {
    if (exchange.hasReplied()) {
      throw new IOException(message);
    }
    exchange.send(code, "text/plain; charset=utf-8", message.getBytes(UTF_8));
  }
}
