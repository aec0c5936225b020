package kemudi.server.streams;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import kemudi.model.client.ApiException;
import kemudi.model.value.Times;
import kemudi.server.validation.FieldErrors;

/// Checks what a client asks of a log, before a node is troubled with it.
final class LogOptions {
  private LogOptions() {}

  /// The query for the node, or an [ApiException] in upstream's form.
  static Query check(String pod, Query asked) {
    Optional<Long> tailLines = number(asked, "tailLines");
    Optional<Long> limitBytes = number(asked, "limitBytes");
    Optional<Long> sinceSeconds = number(asked, "sinceSeconds");
    Optional<Instant> sinceTime = time(asked.text("sinceTime"));
    FieldErrors errors = new FieldErrors();
    tailLines.ifPresent(errors.at("tailLines")::requireNonNegative);
    limitBytes.ifPresent(bytes -> requirePositive(bytes, errors.at("limitBytes")));
    if (sinceSeconds.isPresent() && sinceTime.isPresent()) {
      errors.at("[]").forbidden("at most one of `sinceTime` or `sinceSeconds` may be specified");
    } else {
      sinceSeconds.ifPresent(seconds -> requirePositive(seconds, errors.at("sinceSeconds")));
    }
    if (!asked.all("stream").isEmpty()) {
      errors.at("stream").forbidden("may not be specified");
    }
    errors.throwIfAny("", "PodLogOptions", pod);
    return Query.EMPTY
        .withFlag("follow", asked.flag("follow"))
        .withFlag("previous", asked.flag("previous"))
        .withFlag("timestamps", asked.flag("timestamps"))
        .with("tailLines", texts(tailLines))
        .with("limitBytes", texts(limitBytes))
        .with("sinceSeconds", texts(sinceSeconds))
        .with("sinceTime", texts(sinceTime));
  }

  private static void requirePositive(long value, FieldErrors at) {
    at.require(value > 0, value, "must be greater than 0");
  }

  private static Optional<Long> number(Query asked, String name) {
    String text = asked.text(name);
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(Long.parseLong(text));
    } catch (NumberFormatException _) {
      throw ApiException.badRequest("%s must be a whole number, not \"%s\"".formatted(name, text));
    }
  }

  private static Optional<Instant> time(String text) {
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(Times.parse(text));
    } catch (IllegalArgumentException _) {
      throw ApiException.badRequest("sinceTime must be an RFC 3339 time, not \"" + text + "\"");
    }
  }

  private static List<String> texts(Optional<?> value) {
    return value.stream().map(String::valueOf).toList();
  }
}
