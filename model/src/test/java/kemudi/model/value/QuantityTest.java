package kemudi.model.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantityTest {
  /// Each is what a 1.34 server returns.
  @ParameterizedTest
  @CsvSource({
    "1.5,1500m",
    "1.5Gi,1536Mi",
    "0.5Ki,512",
    "1000,1k",
    "1024,1024",
    "1000m,1",
    "1e3,1e3",
    "1E3,1E3",
    "1e-3,1e-3",
    "1.5e3,1500",
    "0.1m,100u",
    "0.0000000001,1n",
    "1e-10,1e-9",
    "+1k,+1k",
    "01,01",
    "001Mi,001Mi",
    "1.0,1",
    "1.,1.",
    ".5,500m",
    ".,0",
    "Mi,0",
    "e3,0",
    "1E,1E",
    "1Ei,1Ei",
    "8Ei,9223372036854775807",
    "1024Mi,1Gi",
    "1000Mi,1000Mi",
    "0.001Ki,1024m",
    "1023.5Ki,1048064",
    "0Gi,0",
    "-0,0",
    "1e30,1e30",
    "1e+3,1e+3",
    "100e-2,1",
    "1.100,1.100",
    "1.234k,1.234k",
    "1500e0,1500e0",
    "1e1000,10e999",
    "999999999999999999999m,999999999999999999999m",
    "1.0Gi,1Gi",
    "5e-1,500e-3"
  })
  void printsAsUpstreamDoes(String text, String printed) {
    assertThat(Quantity.parse(text)).hasToString(printed);
  }

  @ParameterizedTest
  @CsvSource({
    "1K,suffix",
    "1ki,suffix",
    "1e,suffix",
    "1mm,suffix",
    "1e999999999,suffix",
    "1 Gi,regular expression",
    "1.2.3,regular expression",
    "'',regular expression"
  })
  void refusesOtherTexts(String text, String why) {
    assertThatThrownBy(() -> Quantity.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(why);
  }

  @Test
  void roundsAwayFromZeroAndSaturates() {
    assertThat(Quantity.parse("100u").millis()).isEqualTo(1);
    assertThat(Quantity.parse("-1100m").longValue()).isEqualTo(-2);
    assertThat(Quantity.parse("1e30").longValue()).isEqualTo(Long.MAX_VALUE);
    assertThat(Quantity.ZERO.plus(Quantity.parse("1Gi")).plus(Quantity.parse("512Mi")))
        .hasToString("1536Mi");
  }

  @Provide
  Arbitrary<Quantity> quantities() {
    return Combinators.combine(
            Arbitraries.integers(),
            Arbitraries.of("", ".", ".5", ".250", ".0001"),
            Arbitraries.of("", "n", "m", "k", "E", "Ki", "Gi", "Ei", "e4", "e-7"))
        .as((whole, fraction, suffix) -> Quantity.parse(whole + fraction + suffix));
  }

  @Property
  void whatIsPrintedReadsBackAndPrintsTheSame(@ForAll("quantities") Quantity quantity) {
    Quantity again = Quantity.parse(quantity.toString());
    assertThat(again).isEqualTo(quantity).hasSameHashCodeAs(quantity);
    assertThat(Quantity.parse(again.toString())).hasToString(again.toString());
  }

  @Property
  void arithmeticIsExact(@ForAll("quantities") Quantity a, @ForAll("quantities") Quantity b) {
    assertThat(a.plus(b).minus(b)).isEqualTo(a);
    assertThat(a.minus(b).signum()).isEqualTo(a.compareTo(b));
  }

  @Provide
  Arbitrary<String> nearQuantities() {
    return Arbitraries.strings().withChars("019.+-eEiKmG").ofMaxLength(6);
  }

  @Property(tries = 2000)
  void anyTextIsReadOrRefused(@ForAll("nearQuantities") String text) {
    Quantity read;
    try {
      read = Quantity.parse(text);
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageContaining("quantit");
      return;
    }
    assertThat(Quantity.parse(read.toString())).isEqualTo(read);
  }
}
