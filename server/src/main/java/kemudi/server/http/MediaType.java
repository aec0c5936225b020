package kemudi.server.http;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import kemudi.model.http.Exchange;

/// One media type of a `Content-Type` or `Accept` header.
public record MediaType(String name, Map<String, String> parameters) {
  public static MediaType parse(String text) {
    String[] parts = text.split(";", -1);
    Map<String, String> parameters = new HashMap<>();
    for (int i = 1; i < parts.length; i++) {
      int equals = parts[i].indexOf('=');
      if (equals > 0) {
        parameters.put(
            parts[i].substring(0, equals).strip(), parts[i].substring(equals + 1).strip());
      }
    }
    return new MediaType(parts[0].strip().toLowerCase(Locale.ROOT), parameters);
  }

  /// What a client accepts, best first. One that does not say accepts anything.
  public static List<MediaType> accepted(Exchange exchange) {
    String header = String.join(",", exchange.headers("Accept"));
    if (!header.contains(",")) {
      return List.of(parse(header.isBlank() ? "*/*" : header));
    }
    return Arrays.stream(header.split(",", 0))
        .map(MediaType::parse)
        .sorted(
            Comparator.comparing((MediaType type) -> type.parameters.getOrDefault("q", "1"))
                .reversed())
        .toList();
  }

  /// A parameter, or "".
  public String parameter(String key) {
    return parameters.getOrDefault(key, "");
  }

  public boolean allowsJson() {
    return name.equals(Replies.JSON) || name.equals("*/*") || name.equals("application/*");
  }
}
