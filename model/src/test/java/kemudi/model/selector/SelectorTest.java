package kemudi.model.selector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import kemudi.model.api.meta.LabelSelector;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
  private static final Map<String, String> LABELS =
      Map.of("a", "b", "n", "5", "in", "in", "empty", "");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|true",
        "a|true",
        "!a|false",
        "!x|true",
        "a=b|true",
        "a==c|false",
        "a = b , n|true",
        "a!=b|false",
        "x!=b|true",
        "empty=|true",
        "x=|false",
        "a in (b,c)|true",
        "a notin (b)|false",
        "x notin (b)|true",
        "empty in ()|true",
        "empty in (b,)|true",
        "in in (in)|true",
        "n>4|true",
        "n<5|false",
        "a>1|false",
        "n<9223372036854775807|true"
      })
  void matchesLabels(String text, boolean matches) {
    assertThat(Selector.parse(text).matches(LABELS)).isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,",
        ",a",
        "a b",
        "a>-1",
        "a>b",
        "a=b=c",
        "!a=b",
        "a in b",
        "a in (b c)",
        "a=(",
        "-a",
        "a=-b",
        "a>9223372036854775808"
      })
  void refusesWhatUpstreamRefuses(String text) {
    assertThatThrownBy(() -> Selector.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("unable to parse");
  }

  @Test
  void anAbsentSelectorSelectsNothingAndAnEmptyOneEverything() {
    assertThat(Selector.of((LabelSelector) null).matches(LABELS)).isFalse();
    assertThat(Selector.of(LabelSelector.EMPTY).matches(LABELS)).isTrue();
  }

  @Provide
  Arbitrary<String> nearSelectors() {
    return Arbitraries.of(
            "a", "b", "1", ",", "=", "!", "!=", " in ", " notin ", "(", ")", "(a,b)", ">", " ",
            "\\")
        .list()
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }

  @Property(tries = 3000)
  void aLabelSelectorIsRefusedOrPrintsAsItself(@ForAll("nearSelectors") String text) {
    Selector read;
    try {
      read = Selector.parse(text);
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageStartingWith("unable to parse");
      return;
    }
    assertThat(Selector.parse(read.toString())).isEqualTo(read);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|true",
        ",|true",
        "=|true",
        "a=b|true",
        "a==b,n!=5|false",
        "x=|true",
        "a!=b\\,c|true"
      })
  void matchesFields(String text, boolean matches) {
    assertThat(FieldSelector.parse(text).matches(field -> LABELS.getOrDefault(field, "")))
        .isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "a=b=c", "a=b\\c", "a=b\\"})
  void refusesABrokenFieldSelector(String text) {
    assertThatThrownBy(() -> FieldSelector.parse(text))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Property
  void anyValueSurvivesAFieldSelector(@ForAll("nearSelectors") String value) {
    assertThat(FieldSelector.parse(FieldSelector.of("f", value).toString()).required("f"))
        .contains(value);
  }
}
