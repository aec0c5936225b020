package kemudi.model.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTextTest {
  @Provide
  Arbitrary<Json> trees() {
    return JsonTrees.values();
  }

  @Property
  void whatIsWrittenReadsBack(@ForAll("trees") Json tree) {
    assertThat(JsonReader.read(JsonWriter.bytes(tree))).isEqualTo(tree);
  }

  @Property(tries = 2000)
  void damagedTextIsReadOrRefused(
      @ForAll("trees") Json tree, @ForAll int place, @ForAll byte damage) {
    byte[] bytes = JsonWriter.bytes(tree);
    bytes[Math.floorMod(place, bytes.length)] = damage;
    try {
      Json read = JsonReader.read(bytes);
      assertThat(JsonReader.read(read.toString())).isEqualTo(read);
    } catch (MalformedException e) {
      assertThat(e).hasMessageStartingWith("invalid JSON");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "[1,",
        "{\"a\":}",
        "{a:1}",
        "[1,]",
        "1 2",
        "01",
        "NaN",
        "1e999",
        "\"\\x\"",
        "]"
      })
  void refusesWhatIsNotJson(String text) {
    assertThatThrownBy(() -> JsonReader.read(text)).isInstanceOf(MalformedException.class);
  }

  @ParameterizedTest
  @CsvSource({"1.0,1", "1e2,100", "-0.0,0", "0.5,0.5", "9223372036854775807,9223372036854775807"})
  void equalNumbersHaveOneForm(String text, String written) {
    assertThat(JsonReader.read(text)).hasToString(written);
  }

  @Test
  void ignoresAByteOrderMark() {
    assertThat(JsonReader.read("\ufeff{\"a\":\"b\"}\r\n")).isEqualTo(JsonObject.of("a", "b"));
  }

  @Test
  void reportsRepeatedKeysAndKeepsTheLast() {
    List<String> repeated = new ArrayList<>();
    Json read = JsonReader.read("{\"a\":[0,{\"b\":{},\"b\":2}]}".getBytes(UTF_8), repeated::add);
    assertThat(read).hasToString("{\"a\":[0,{\"b\":2}]}");
    assertThat(repeated).containsExactly("a[1].b");
  }

  @Test
  void reportsOnlySoManyRepeatedKeys() {
    List<String> repeated = new ArrayList<>();
    JsonReader.read(("{" + "\"a\":1,".repeat(1000) + "\"a\":1}").getBytes(UTF_8), repeated::add);
    assertThat(repeated).hasSize(JsonReader.MAX_DUPLICATES);
  }

  @Test
  void nestsToTheLimitAndNoFurther() {
    String deepest = "[".repeat(Json.MAX_DEPTH) + "]".repeat(Json.MAX_DEPTH);
    assertThat(JsonReader.read(deepest)).hasToString(deepest);
    assertThatThrownBy(() -> JsonReader.read("[" + deepest + "]"))
        .hasMessageContaining("limit of 200");
  }

  @Test
  void anApiObjectOpensWithItsType() {
    JsonObject object =
        JsonObject.of("data", "d").with("metadata", "m").with("apiVersion", "v").with("kind", "k");
    assertThat(object)
        .hasToString("{\"kind\":\"k\",\"apiVersion\":\"v\",\"metadata\":\"m\",\"data\":\"d\"}");
  }
}
