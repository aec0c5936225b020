package kemudi.model.ingress;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.ingress.Handling.Plain;
import kemudi.model.ingress.Handling.Protocol;
import kemudi.model.ingress.Verdict.Finding;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;

/// Reads the annotations by which people steer an ingress controller, ours or another. Nothing of
/// their text gets through: only numbers, ranges and choices.
final class Annotations {
  private static final Pattern STEERING =
      Pattern.compile(
          "(?:kemudi|(?:nginx\\.|traefik\\.)?ingress\\.kubernetes\\.io|nginx\\.(?:org|com)|haproxy\\.org"
              + "|haproxy-ingress\\.github\\.io|(?:haproxy\\.)?router\\.openshift\\.io)/(.+)"
              + "|(traefik\\..+)|kubernetes\\.io/(ingress\\.allow-http)");

  /// Names that keep callers out, or may: a snippet or a middleware can hold anything.
  private static final Pattern RESTRICTING =
      Pattern.compile(
          "(?i)auth|jwt|oidc|snippet|middleware|modsecurity|owasp|app-protect|tls\\.options|entrypoints"
              + "|(allow|white|deny|black|block)[-_]?list|source-?range|client-ca|policies");

  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,12})(?:([kmg])i?b?)?");
  private static final Pattern TIME = Pattern.compile("(\\d{1,9})(ms|s|m|h|d)?");
  private static final Duration LONGEST_TIME = Duration.ofDays(24);

  private final List<Finding> warnings = new ArrayList<>();
  private final List<String> unmetGuards = new ArrayList<>();
  private final List<Cidr> denied = new ArrayList<>();
  private final boolean hasTls;
  private List<Cidr> allowed = List.of();
  private Plain plain = Plain.SERVE;
  private Protocol protocol = Protocol.AS_DECLARED;
  private boolean passthrough;
  private long bodyLimit;
  private Optional<Duration> timeout = Optional.empty();

  Annotations(Map<String, String> annotations, boolean hasTls) {
    this.hasTls = hasTls;
    annotations.forEach(
        (key, value) -> {
          Matcher steering = STEERING.matcher(key);
          if (steering.matches() && !key.equals(Claim.ANNOTATION)) {
            read(key, key.substring(key.indexOf('/') + 1), value.strip());
          }
        });
  }

  private void read(String key, String name, String value) {
    try {
      honour(key, name, value);
    } catch (IllegalArgumentException e) {
      String trouble = "annotation " + key + " " + e.getMessage();
      boolean switchedOff = value.isEmpty() || value.equals("false");
      if (RESTRICTING.matcher(name).find() && !switchedOff) {
        unmetGuards.add(trouble);
      } else {
        warnings.add(new Finding("AnnotationIgnored", "The " + trouble + ", so it has no effect."));
      }
    }
  }

  private void honour(String key, String name, String value) {
    switch (name) {
      case "allow-list",
          "allowlist-source-range",
          "whitelist-source-range",
          "ip_allowlist",
          "ip_whitelist" ->
          allow(ranges(value));
      case "deny-list", "denylist-source-range" -> denied.addAll(ranges(value));
      case "https-redirect", "force-ssl-redirect", "redirect-to-https" ->
          tighten(isOn(value), Plain.REDIRECT);
      case "ssl-redirect" -> tighten(isOn(value) && hasTls, Plain.REDIRECT);
      case "ingress.allow-http" -> tighten(!isOn(value), Plain.REFUSE);
      case "router.tls" -> tighten(isOn(value), Plain.REFUSE);
      case "router.entrypoints" -> entryPoints(List.of(value.split("\\s*,\\s*", -1)));
      case "ssl-passthrough" -> passthrough = isOn(value);
      case "backend-protocol" -> protocol = protocol(value);
      case "body-limit", "proxy-body-size", "client-max-body-size" -> bodyLimit = bytes(value);
      case "timeout", "proxy-read-timeout", "proxy-send-timeout" -> {
        Duration given = time(value, key.startsWith("haproxy") ? "ms" : "s");
        timeout = timeout.filter(other -> other.compareTo(given) > 0).or(() -> Optional.of(given));
      }
      default ->
          throw new IllegalArgumentException("is not one that the built-in front door honours");
    }
  }

  private void allow(List<Cidr> ranges) {
    if (!allowed.isEmpty() && !allowed.equals(ranges)) {
      throw new IllegalArgumentException("disagrees with another allow-list");
    }
    allowed = ranges;
  }

  private void tighten(boolean wanted, Plain stricter) {
    if (wanted && plain != Plain.REDIRECT) {
      plain = stricter;
    }
  }

  private void entryPoints(List<String> names) {
    if (!Set.of("web", "websecure", "http", "https").containsAll(names)) {
      throw new IllegalArgumentException("names an entry point other than web and websecure");
    }
    tighten(!names.contains("web") && !names.contains("http"), Plain.REFUSE);
  }

  private static boolean isOn(String value) {
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("is neither true nor false");
    }
    return value.equalsIgnoreCase("true");
  }

  private static List<Cidr> ranges(String value) {
    List<Cidr> ranges =
        Stream.of(value.split("[,\\s]+", -1))
            .filter(word -> !word.isEmpty())
            .map(word -> IpAddress.tryParse(word).map(Cidr::of).or(() -> Cidr.tryParse(word)))
            .map(
                range ->
                    range.orElseThrow(
                        () ->
                            new IllegalArgumentException(
                                "is not a list of ranges such as 10.0.0.0/8")))
            .toList();
    if (ranges.isEmpty()) {
      throw new IllegalArgumentException("names no range");
    }
    return ranges;
  }

  private static Protocol protocol(String value) {
    return switch (value.toUpperCase(Locale.ROOT)) {
      case "HTTP" -> Protocol.HTTP;
      case "HTTPS" -> Protocol.HTTPS;
      case "GRPC" -> Protocol.HTTP2;
      case "GRPCS" -> Protocol.HTTP2_TLS;
      default -> throw new IllegalArgumentException("is none of HTTP, HTTPS, GRPC and GRPCS");
    };
  }

  private static long bytes(String value) {
    Matcher size = SIZE.matcher(value);
    if (!size.matches()) {
      throw new IllegalArgumentException("is not a size such as 8m");
    }
    int shift =
        size.group(2) == null
            ? 0
            : 10 * ("kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1);
    return Math.min(Long.parseLong(size.group(1)), Long.MAX_VALUE >> shift) << shift;
  }

  private static Duration time(String value, String usualUnit) {
    Matcher time = TIME.matcher(value);
    if (!time.matches() || Long.parseLong(time.group(1)) == 0) {
      throw new IllegalArgumentException("is not a time such as 90s");
    }
    long count = Long.parseLong(time.group(1));
    Duration given =
        switch (requireNonNullElse(time.group(2), usualUnit)) {
          case "ms" -> Duration.ofMillis(count);
          case "m" -> Duration.ofMinutes(count);
          case "h" -> Duration.ofHours(count);
          case "d" -> Duration.ofDays(count);
          default -> Duration.ofSeconds(count);
        };
    return given.compareTo(LONGEST_TIME) > 0 ? LONGEST_TIME : given;
  }

  Handling handling() {
    return new Handling(
        passthrough && plain == Plain.SERVE ? Plain.REDIRECT : plain,
        passthrough ? Protocol.PASSTHROUGH : protocol,
        "",
        bodyLimit,
        timeout,
        allowed,
        List.copyOf(denied),
        !unmetGuards.isEmpty());
  }

  Verdict verdict() {
    Finding refusal =
        new Finding(
            "AccessRuleNotHonoured",
            "It is not served, because it may be meant to keep callers out: "
                + String.join("; ", unmetGuards)
                + ". Mend or remove that, or use another ingress controller.");
    return new Verdict(
        Optional.of(refusal).filter(_ -> !unmetGuards.isEmpty()), List.copyOf(warnings));
  }
}
