package kemudi.model.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @Test
  void aYearOfFiveDigitsIsRefused() {
    String written = Times.seconds(Instant.parse("+10000-01-01T00:00:00Z"));
    assertThatIllegalArgumentException().isThrownBy(() -> Times.parse(written));
  }
}
