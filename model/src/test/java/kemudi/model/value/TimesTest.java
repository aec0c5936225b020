package kemudi.model.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  @ParameterizedTest
  @CsvSource({
    "2026-01-02T03:04:00Z, 2026-01-02T03:04:00Z, 2026-01-02T03:04:00.000000Z",
    "2026-01-02T03:04:00.000012999Z, 2026-01-02T03:04:00Z, 2026-01-02T03:04:00.000012Z",
    "2026-01-02T00:00:59Z, 2026-01-02T00:00:59Z, 2026-01-02T00:00:59.000000Z",
    "1970-01-01T00:00:00Z, 1970-01-01T00:00:00Z, 1970-01-01T00:00:00.000000Z",
    "1969-12-31T23:59:59.5Z, 1969-12-31T23:59:59Z, 1969-12-31T23:59:59.500000Z",
    "0001-01-01T00:00:00Z, 0001-01-01T00:00:00Z, 0001-01-01T00:00:00.000000Z"
  })
  void aTimeIsWrittenInBothFormsAndReadBack(Instant time, String seconds, String micros) {
    assertThat(Times.seconds(time)).isEqualTo(seconds);
    assertThat(Times.parse(seconds)).isEqualTo(time.truncatedTo(ChronoUnit.SECONDS));
    assertThat(Times.micros(time)).isEqualTo(micros);
    assertThat(Times.parse(micros)).isEqualTo(time.truncatedTo(ChronoUnit.MICROS));
  }

  @Property(tries = 2000, seed = "1")
  void wholeSecondsAreReadAsTheJdkReadsThem(
      @ForAll @IntRange(max = 9999) int year,
      @ForAll @IntRange(max = 13) int month,
      @ForAll @IntRange(max = 32) int day,
      @ForAll @IntRange(max = 24) int hour,
      @ForAll @IntRange(max = 60) int minute,
      @ForAll @IntRange(max = 60) int second) {
    String text =
        String.format(
            Locale.ROOT, "%04d-%02d-%02dT%02d:%02d:%02dZ", year, month, day, hour, minute, second);
    try {
      Instant expected = Instant.parse(text);
      assertThat(Times.parse(text)).isEqualTo(expected);
      assertThat(Times.rewrittenInSeconds(text)).isEqualTo(expected.toString());
    } catch (DateTimeParseException _) {
      assertThatIllegalArgumentException().isThrownBy(() -> Times.parse(text));
      assertThatIllegalArgumentException().isThrownBy(() -> Times.rewrittenInSeconds(text));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2026-01-02 03:04:00Z", "2026-01-02T03:04:0xZ", "2026-01-02T03:04:000", ""})
  void whatOnlyLooksLikeATimeIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Times.parse(text));
  }

  @Test
  void aYearOfFiveDigitsIsRefused() {
    String written = Times.seconds(Instant.parse("+10000-01-01T00:00:00Z"));
    assertThatIllegalArgumentException().isThrownBy(() -> Times.parse(written));
  }
}
