package kemudi.server.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// The parameters of a URL, read and written as Kubernetes does.
record Query(Map<String, List<String>> parameters) {
  static final Query EMPTY = new Query(Map.of());

  List<String> all(String name) {
    return parameters.getOrDefault(name, List.of());
  }

  /// The first value, or "".
  String text(String name) {
    return all(name).stream().findFirst().orElse("");
  }

  /// A flag that is named is on, unless it is `0` or `false`.
  boolean flag(String name) {
    return !all(name).isEmpty() && !text(name).equals("0") && !text(name).equalsIgnoreCase("false");
  }

  Query with(String name, List<String> values) {
    Map<String, List<String>> more = new LinkedHashMap<>(parameters);
    more.put(name, values);
    return new Query(more);
  }

  Query withFlag(String name, boolean on) {
    return on ? with(name, List.of("1")) : this;
  }

  String encoded() {
    return parameters.keySet().stream()
        .flatMap(
            name -> all(name).stream().map(value -> name + "=" + URLEncoder.encode(value, UTF_8)))
        .collect(joining("&"));
  }
}
