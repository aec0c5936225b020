package kemudi.model.value;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameRuleTest {
  private static final Map<String, NameRule> RULES =
      new TreeMap<>(
          Map.of(
              "label",
              NameRule.DNS_LABEL,
              "letter",
              NameRule.DNS_1035_LABEL,
              "subdomain",
              NameRule.DNS_SUBDOMAIN,
              "qualified",
              NameRule.QUALIFIED_NAME,
              "value",
              NameRule.LABEL_VALUE,
              "segment",
              NameRule.PATH_SEGMENT));

  private static String accepting(String text) {
    return RULES.entrySet().stream()
        .filter(rule -> rule.getValue().accepts(text))
        .map(Map.Entry::getKey)
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "web-1,label letter qualified segment subdomain value",
    "1web,label qualified segment subdomain value",
    "a.b,qualified segment subdomain value",
    "My_Name,qualified segment value",
    "a..b,qualified segment value",
    "example.com/Name,qualified",
    "Example.com/name,''",
    "a/b/c,''",
    "/a,''",
    "-a,segment",
    "system:node,segment",
    "é,segment",
    "'',segment value",
    "..,''",
    "50%,''"
  })
  void eachRuleTakesItsOwnForms(String text, String rules) {
    assertThat(accepting(text)).isEqualTo(rules);
  }

  @Test
  void lengthsAreLimited() {
    assertThat(accepting("a".repeat(63))).contains("label");
    assertThat(accepting("a".repeat(64))).isEqualTo("segment subdomain");
    assertThat(accepting("a".repeat(254))).isEqualTo("segment");
    assertThat(accepting("a.".repeat(100_000) + "a")).isEqualTo("segment");
    assertThat(accepting("a\n")).isEqualTo("segment");
  }

  @Test
  void saysWhatIsWrong() {
    assertThat(NameRule.DNS_LABEL.problems("a.b")).containsExactly("must not contain dots");
    assertThat(NameRule.QUALIFIED_NAME.problems("/" + "a".repeat(64)))
        .containsExactly(
            "prefix part must be non-empty", "name part must be no more than 63 characters");
  }

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.strings().withChars("ab1-._A/").ofMaxLength(4);
  }

  @Property
  void labelsAndSubdomainsAreWhatTheirMessagesSay(@ForAll("names") String text) {
    String label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    assertThat(NameRule.DNS_LABEL.accepts(text)).isEqualTo(text.matches(label));
    assertThat(NameRule.DNS_SUBDOMAIN.accepts(text))
        .isEqualTo(text.matches(label + "(\\." + label + ")*"));
  }

  @Property
  void aStricterFormIsAlsoALooserOne(@ForAll("names") String text) {
    List<Boolean> strictestFirst =
        Stream.of("letter", "label", "subdomain", "value", "segment")
            .map(name -> RULES.get(name).accepts(text))
            .toList();
    assertThat(strictestFirst).isSorted();
  }
}
