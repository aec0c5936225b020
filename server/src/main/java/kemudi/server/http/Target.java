package kemudi.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Verb;
import kemudi.model.http.Exchange;
import kemudi.model.http.Upgrades;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.api.Accesses;
import kemudi.server.auth.Access;

/// What a request's method and URL ask for.
///
/// @param segments the path's parts, unescaped
/// @param call present if the URL has the form of a resource's, served or not; it has no body yet,
///   and its type has no kind
public record Target(List<String> segments, Optional<Call> call) {
  private static final Set<String> OF_A_NAMESPACE = Set.of("status", "finalize");

  /// Throws an [ApiException] for a URL that can ask for nothing.
  public static Target of(Exchange exchange) {
    try {
      List<String> segments = new ArrayList<>();
      for (String segment : exchange.path().split("/", 0)) {
        if (!segment.isEmpty()) {
          segments.add(
              segment.indexOf('%') < 0
                  ? segment
                  : URLDecoder.decode(segment.replace("+", "%2B"), UTF_8));
        }
      }
      int root =
          segments.isEmpty()
              ? 0
              : segments.getFirst().equals("api") ? 2 : segments.getFirst().equals("apis") ? 3 : 0;
      if (exchange.path().contains("%") && hasEscapedGroup(segments, root)) {
        throw ApiException.noSuchPath();
      }
      return new Target(
          segments,
          root == 0 || segments.size() <= root
              ? Optional.empty()
              : Optional.of(call(exchange, segments, root)));
    } catch (IllegalArgumentException e) {
      throw ApiException.badRequest("the URL cannot be read: " + e.getMessage());
    }
  }

  /// With an escaped slash, `/api/apps%2Fv1/deployments` would be authorized as the core group and
  /// served as `apps`.
  private static boolean hasEscapedGroup(List<String> segments, int root) {
    return segments.stream().limit(Math.max(root, 1)).anyMatch(segment -> segment.contains("/"));
  }

  /// The path without escapes or a closing slash.
  public String path() {
    return "/" + String.join("/", segments);
  }

  Access access(Exchange exchange) {
    return call.<Access>map(Accesses::of)
        .orElseGet(() -> new Access.ToPath(exchange.method().toLowerCase(Locale.ROOT), path()));
  }

  /// What a GET needs besides, if it opens a session in a container: a WebSocket starts with a GET,
  /// and the right to read must not be the right to run commands.
  Optional<Access> sessionAccess(Exchange exchange) {
    if (call.isEmpty() || call.get().subresource().isEmpty()) {
      return Optional.empty();
    }
    return call.filter(each -> each.verb() == Verb.GET && opensSession(each, exchange))
        .map(
            each ->
                Access.ToResource.of(Verb.CREATE.word(), each.type(), each.key())
                    .withSubresource(each.subresource()));
  }

  private static boolean opensSession(Call call, Exchange exchange) {
    return switch (call.type().groupResource() + "/" + call.subresource()) {
      case "pods/exec", "pods/attach", "pods/portforward" -> true;
      case "nodes/proxy" -> Upgrades.isAskedFor(exchange);
      default -> false;
    };
  }

  private static Call call(Exchange exchange, List<String> segments, int root) {
    Deque<String> rest = new ArrayDeque<>(segments.subList(root, segments.size()));
    Map<String, String> parameters = new HashMap<>();
    exchange.parameters().forEach((name, values) -> parameters.put(name, values.getFirst()));
    boolean watchPath = rest.size() > 1 && rest.getFirst().equals("watch") && rest.poll() != null;
    String namespace = "";
    if (rest.size() > 2
        && rest.getFirst().equals("namespaces")
        && !OF_A_NAMESPACE.contains(segments.get(segments.size() - rest.size() + 2))) {
      rest.remove();
      namespace = segment(rest);
    }
    String resource = segment(rest);
    String name = segment(rest);
    String subresource = segment(rest);
    if (!rest.isEmpty() && !Set.of("proxy", "webhooks").contains(subresource)) {
      throw ApiException.noSuchPath();
    }
    String watch = parameters.getOrDefault("watch", "false");
    Verb verb =
        verb(
            exchange.method(),
            name.isEmpty(),
            watchPath
                || (name.isEmpty() && !watch.equalsIgnoreCase("false") && !watch.equals("0")));
    if ((verb == Verb.CREATE && !name.isEmpty() && subresource.isEmpty())
        || (exchange.method().equals("OPTIONS") && !subresource.equals("proxy"))) {
      throw ApiException.methodNotAllowed();
    }
    ResourceType<?> type =
        ResourceType.dynamic(
            root == 2 ? "" : segments.get(1),
            segments.get(root - 1),
            "",
            resource,
            !namespace.isEmpty());
    return new Call(
        verb, type, new ObjectKey(namespace, name), subresource, parameters, null, null, false);
  }

  /// Takes the next segment, or "". An escaped slash in one could otherwise name another's key.
  private static String segment(Deque<String> rest) {
    String segment = requireNonNullElse(rest.poll(), "");
    List<String> problems = NameRule.PATH_SEGMENT.problems(segment);
    if (!problems.isEmpty()) {
      throw ApiException.badRequest(
          "Name parameter invalid: \"" + segment + "\": " + String.join(", ", problems));
    }
    return segment;
  }

  private static Verb verb(String method, boolean collection, boolean watch) {
    return switch (method) {
      case "GET", "HEAD", "OPTIONS" -> watch ? Verb.WATCH : collection ? Verb.LIST : Verb.GET;
      case "POST" -> Verb.CREATE;
      case "DELETE" -> collection ? Verb.DELETECOLLECTION : Verb.DELETE;
      case "PUT", "PATCH" -> {
        if (collection) {
          throw ApiException.methodNotAllowed();
        }
        yield method.equals("PUT") ? Verb.UPDATE : Verb.PATCH;
      }
      default -> throw ApiException.methodNotAllowed();
    };
  }
}
