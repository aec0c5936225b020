package kemudi.model.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTextTest {
  private static final String CLEAN = "name: é😀\nscript: |\n  one\n  two\nports:\n- 80\n";

  private static List<Json> read(String text) {
    return YamlReader.readAll(text.getBytes(UTF_8), _ -> {});
  }

  @Provide
  Arbitrary<JsonObject> trees() {
    return JsonTrees.objects();
  }

  @Property(tries = 1000)
  void whatIsWrittenReadsBack(@ForAll("trees") JsonObject tree) {
    assertThat(YamlReader.readObject(YamlWriter.text(tree))).isEqualTo(tree);
  }

  @Provide
  Arbitrary<String> files() {
    return Arbitraries.strings()
        .withChars("\n\n\n\r\t -#:|a→\u0085\u00a0\u2028\ufeff")
        .ofMaxLength(8);
  }

  @Property(tries = 3000)
  void linesReadBackWhereverTheyStand(@ForAll("files") String text) {
    JsonObject inner = JsonObject.of("a", text).with("b", JsonArray.ofStrings(List.of(text, text)));
    JsonObject tree = inner.with("c", JsonArray.of(inner));
    assertThat(YamlReader.readObject(YamlWriter.text(tree))).isEqualTo(tree);
  }

  @Test
  void writesLinesAsLines() {
    assertThat(YamlWriter.text(JsonObject.of("a", "x {\n\n\ty → z\n}\n").with("b", "1\n2")))
        .isEqualTo("a: |\n  x {\n\n  \ty → z\n  }\nb: |-\n  1\n  2\n");
  }

  @Property
  void jsonIsYaml(@ForAll("trees") JsonObject tree) {
    assertThat(YamlReader.readObject(tree.toString())).isEqualTo(tree);
  }

  @Property(tries = 3000)
  void damagedTextIsReadOrRefused(
      @ForAll("trees") JsonObject tree, @ForAll int place, @ForAll byte damage) {
    byte[] bytes = YamlWriter.text(tree).getBytes(UTF_8);
    bytes[Math.floorMod(place, bytes.length)] = damage;
    try {
      assertThat(YamlReader.readAll(bytes, _ -> {})).doesNotContain(JsonNull.NULL);
    } catch (MalformedException e) {
      assertThat(e).hasMessageStartingWith("invalid YAML");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          0644         | 420
          0o17         | 15
          0x1F         | 31
          1_000        | 1000
          089          | 89
          1e3          | 1000
          .5           | 0.5
          yes          | true
          Off          | false
          ~            | null
          '0644'       | "0644"
          !!str 1      | "1"
          !!int "1"    | 1
          1.2.3        | "1.2.3"
          12:30        | "12:30"
          2001-01-01   | "2001-01-01"
          {1: a, y: b} | {"1":"a","true":"b"}
          """)
  void scalarsHaveTheTypesThatKubectlGivesThem(String yaml, String json) {
    assertThat(YamlReader.readObject("a: " + yaml).get("a")).hasToString(json);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileFromWindowsReadsLikeACleanOne(String charset) {
    byte[] saved = ("\ufeff" + CLEAN.replace("\n", "\r\n")).getBytes(Charset.forName(charset));
    assertThat(YamlReader.readAll(saved, _ -> {})).isEqualTo(read(CLEAN));
  }

  @Test
  void skipsEmptyDocuments() {
    assertThat(read("---\n# nothing\n---\n" + CLEAN + "---\n...\n---\n")).isEqualTo(read(CLEAN));
    assertThat(read("")).isEmpty();
  }

  @Test
  void ownKeysWinOverMergedOnes() {
    assertThat(YamlReader.readObject("a: &a {p: 1, q: 1}\nb: {q: 2, <<: *a}").get("b"))
        .hasToString("{\"p\":1,\"q\":2}");
  }

  @Test
  void reportsRepeatedKeys() {
    List<String> repeated = new ArrayList<>();
    YamlReader.readAll("z: 0\na:\n- 0\n- b: 1\n  b: 2\n".getBytes(UTF_8), repeated::add);
    assertThat(repeated).containsExactly("a[1].b");
  }

  @Test
  void writesAVeryLongKey() {
    JsonObject tree =
        JsonObject.of("k".repeat(2000), JsonArray.of(JsonObject.of("j".repeat(2000), "v")));
    assertThat(YamlReader.readObject(YamlWriter.text(tree))).isEqualTo(tree);
  }

  @Test
  void aLongKeyIsNotCopiedForEachItemUnderIt() {
    String key = "k".repeat(2 << 20);
    assertThat(
            YamlReader.readObject("? " + key + "\n:\n" + "- 1\n".repeat(100_000)).array(key).size())
        .isEqualTo(100_000);
  }

  @Test
  void refusesAliasesThatMultiply() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 60; i++) {
      bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    assertThatThrownBy(() -> read(bomb.toString())).hasMessageContaining("limit of 3 MiB");
  }

  @Test
  void refusesDepthWhetherWrittenOrAliased() {
    assertThatThrownBy(() -> read("[".repeat(100_000))).hasMessageContaining("limit of 200");
    String half = "[".repeat(150) + "%s" + "]".repeat(150);
    assertThatThrownBy(() -> read("a: &a " + half.formatted("1") + "\nb: " + half.formatted("*a")))
        .hasMessageContaining("limit of 200");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a: &a [*a]",
        "a: *b",
        "a: [",
        "a: 1\n b: 2",
        "[a]: 1",
        "<<: 1",
        "a: \"\\UFFFFFFFF\"",
        "a: \"\\U00110000\""
      })
  void refusesWhatCannotBeATree(String text) {
    assertThatThrownBy(() -> read(text)).isInstanceOf(MalformedException.class);
  }
}
