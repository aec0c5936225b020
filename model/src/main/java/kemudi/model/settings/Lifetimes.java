package kemudi.model.settings;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.pki.CertificateAuthority;

/// Reads lengths of time as people type them: `90s`, `1h30m` or `7d`.
public final class Lifetimes {
  private static final Pattern FORM =
      Pattern.compile("(?:(\\d{1,4})d)?(?:(\\d{1,5})h)?(?:(\\d{1,6})m)?(?:(\\d{1,8})s)?");
  private static final List<ChronoUnit> UNITS =
      List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);

  private Lifetimes() {}

  /// Nothing unless the text is a length above zero.
  public static Optional<Duration> tryParse(String text) {
    Matcher parts = FORM.matcher(text);
    Duration life = Duration.ZERO;
    for (int i = 0; i < UNITS.size() && parts.matches(); i++) {
      life = life.plus(Long.parseLong(requireNonNullElse(parts.group(i + 1), "0")), UNITS.get(i));
    }
    return Optional.of(life).filter(Duration::isPositive);
  }

  static Duration ofCertificates(String text) {
    return tryParse(text.strip())
        .filter(
            life -> life.toSeconds() >= 30 && life.compareTo(CertificateAuthority.LEAF_LIFE) <= 0)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "\"" + text + "\" is not a length of time from 30s to 365d"));
  }
}
