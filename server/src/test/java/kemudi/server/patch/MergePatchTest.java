package kemudi.server.patch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import kemudi.model.client.ApiException;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonTrees;
import kemudi.model.json.YamlReader;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergePatchTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {a: 1, b: 2}      | {a: null, c: 3}       | {b: 2, c: 3}
          {a: {b: 1, c: 2}} | {a: {b: 9}}           | {a: {b: 9, c: 2}}
          {a: [1, 2]}       | {a: [3]}              | {a: [3]}
          {a: 1}            | {a: {b: null, c: {}}} | {a: {c: {}}}
          """)
  void merges(String target, String patch, String result) {
    assertThat(MergePatch.apply(YamlReader.readObject(target), YamlReader.readObject(patch)))
        .isEqualTo(YamlReader.readObject(result));
  }

  @Test
  void aPatchMustBeAnObject() {
    assertThatThrownBy(() -> MergePatch.apply(JsonObject.EMPTY, JsonArray.EMPTY))
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.code()).isEqualTo(400));
  }

  @Provide
  Arbitrary<JsonObject> trees() {
    return JsonTrees.objectsOf("a", "b", "c");
  }

  @Property
  void aSecondTimeReturnsTheVerySameTree(
      @ForAll("trees") JsonObject target, @ForAll("trees") JsonObject patch) {
    JsonObject once = MergePatch.apply(target, patch);
    assertThat(MergePatch.apply(once, patch)).isSameAs(once);
  }
}
