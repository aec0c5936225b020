package kemudi.model.ingress;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.object.Resource;

/// One object's wish for a host. The first claim decides which namespace has the host.
///
/// Age alone cannot say which was first: times of creation are whole seconds, and an old object can
/// be edited to ask for a host that a younger one has. So admission notes on an object each host
/// that another namespace had already asked for, and when.
///
/// @param late when the host was asked for, if someone else had asked before
public record Claim(Source source, Instant created, Optional<Instant> late)
    implements Comparable<Claim> {
  /// Holds `HOST=TIME,…`. Only the server can write it.
  public static final String ANNOTATION = "kemudi/contested-hosts";

  private static final Comparator<Claim> ORDER =
      Comparator.comparing((Claim claim) -> claim.late.orElse(Instant.MIN))
          .thenComparing(Claim::created)
          .thenComparing(claim -> claim.source.key())
          .thenComparing(claim -> claim.source.kind());

  /// The contested hosts of an object. What cannot be read counts as nothing.
  public static Map<String, Instant> contested(Resource<?> object) {
    Map<String, Instant> times = new TreeMap<>();
    for (String item : object.annotations().getOrDefault(ANNOTATION, "").split(",", -1)) {
      String[] sides = item.split("=", 2);
      try {
        if (sides.length == 2) {
          times.put(sides[0], Instant.parse(sides[1]));
        }
      } catch (DateTimeParseException _) {
        // It was stored before admission looked after it.
      }
    }
    return times;
  }

  public static String annotation(Map<String, Instant> contested) {
    return contested.entrySet().stream()
        .map(each -> each.getKey() + "=" + each.getValue())
        .collect(joining(","));
  }

  String namespace() {
    return source.key().namespace();
  }

  @Override
  public int compareTo(Claim other) {
    return ORDER.compare(this, other);
  }
}
