package kemudi.node.pods.logs;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import kemudi.model.client.ApiException;
import kemudi.model.value.Times;

/// Which part of a log is wanted, and in what form.
public record LogQuery(
    boolean follow,
    boolean previous,
    boolean timestamps,
    OptionalLong tailLines,
    Optional<Instant> since,
    long limitBytes) {

  public static LogQuery lastLines(int count) {
    return new LogQuery(
        false, false, false, OptionalLong.of(count), Optional.empty(), Long.MAX_VALUE);
  }

  /// Reads the parameters of a request, or throws an [ApiException] that names the bad one.
  public static LogQuery parse(Map<String, List<String>> parameters, Instant now) {
    UnaryOperator<String> value =
        name -> parameters.getOrDefault(name, List.of()).stream().findFirst().orElse("");
    OptionalLong seconds = number(value, "sinceSeconds", 1);
    if (seconds.isPresent() && !value.apply("sinceTime").isEmpty()) {
      throw ApiException.badRequest(
          "at most one of `sinceTime` or `sinceSeconds` may be specified");
    }
    if (!Set.of("", "All").contains(value.apply("stream"))) {
      throw ApiException.badRequest("stream must be All: output and errors cannot be read apart");
    }
    Optional<Instant> since =
        seconds.isPresent()
            ? Optional.of(now.minusSeconds(Math.min(seconds.getAsLong(), now.getEpochSecond())))
            : time(value.apply("sinceTime"));
    return new LogQuery(
        flag(value, "follow"),
        flag(value, "previous"),
        flag(value, "timestamps"),
        number(value, "tailLines", 0),
        since,
        number(value, "limitBytes", 1).orElse(Long.MAX_VALUE));
  }

  private static boolean flag(UnaryOperator<String> value, String name) {
    return !Set.of("", "0", "false").contains(value.apply(name).toLowerCase(Locale.ROOT));
  }

  private static OptionalLong number(UnaryOperator<String> value, String name, long least) {
    String text = value.apply(name);
    if (text.isEmpty()) {
      return OptionalLong.empty();
    }
    // Past the largest long, the result is negative.
    if (!text.matches("[0-9]{1,19}") || Long.parseUnsignedLong(text) < least) {
      throw ApiException.badRequest(
          "%s must be a whole number of at least %d, not \"%s\"".formatted(name, least, text));
    }
    return OptionalLong.of(Long.parseLong(text));
  }

  private static Optional<Instant> time(String text) {
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(Times.parse(text));
    } catch (IllegalArgumentException _) {
      throw ApiException.badRequest("sinceTime must be an RFC 3339 time, not \"" + text + "\"");
    }
  }
}
