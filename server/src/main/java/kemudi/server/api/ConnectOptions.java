package kemudi.server.api;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.http.Exchange;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// The object that admission sees for an exec, an attach, a port-forward or a proxied request.
final class ConnectOptions {
  private ConnectOptions() {}

  /// Takes the kind, such as `PodExecOptions`, and reads its fields from the URL.
  static JsonObject of(String kind, Exchange exchange) {
    Map<String, List<String>> query = exchange.parameters();
    JsonObject options = JsonObject.of("apiVersion", "v1").with("kind", kind);
    return switch (kind) {
      case "PodExecOptions" ->
          streams(options, query)
              .with("command", JsonArray.ofStrings(query.getOrDefault("command", List.of())));
      case "PodAttachOptions" -> streams(options, query);
      case "PodPortForwardOptions" -> ports(options, query.getOrDefault("ports", List.of()));
      case "BinaryBuildRequestOptions" -> options.with("apiVersion", "build.openshift.io/v1");
      default -> {
        String path =
            exchange.path().replaceFirst("^/api/v1/(namespaces/[^/]*/)?[^/]*/[^/]*/proxy", "");
        yield path.isEmpty() ? options : options.with("path", path);
      }
    };
  }

  private static JsonObject streams(JsonObject start, Map<String, List<String>> query) {
    JsonObject options = start;
    for (String flag : List.of("stdin", "stdout", "stderr", "tty")) {
      if (query.getOrDefault(flag, List.of()).stream()
          .anyMatch(value -> !value.equalsIgnoreCase("false") && !value.equals("0"))) {
        options = options.with(flag, true);
      }
    }
    List<String> container = query.getOrDefault("container", List.of());
    return container.isEmpty() ? options : options.with("container", container.getFirst());
  }

  private static JsonObject ports(JsonObject options, List<String> given) {
    List<String> ports =
        given.stream()
            .flatMap(list -> Stream.of(list.split(",")))
            .filter(port -> port.matches("\\d{1,5}"))
            .toList();
    return ports.isEmpty()
        ? options
        : options.with("ports", JsonArray.from(ports, port -> Json.of(Long.parseLong(port))));
  }
}
