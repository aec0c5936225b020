package kemudi.server.patch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonTrees;
import kemudi.model.json.YamlReader;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonPatchTest {
  private static final JsonObject TARGET = YamlReader.readObject("{a: {b: 1}, l: [1, 2]}");

  private static JsonObject patched(String operations) {
    return JsonPatch.apply(
        TARGET, YamlReader.readObject("patch: [" + operations + "]").array("patch"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {op: add, path: /a/c~1~01, value: 2}   | {a: {b: 1, c/~1: 2}, l: [1, 2]}
          {op: add, path: /a/, value: 2}         | {a: {b: 1, "": 2}, l: [1, 2]}
          {op: add, path: /l/1, value: 9}        | {a: {b: 1}, l: [1, 9, 2]}
          {op: add, path: /l/-, value: 9}        | {a: {b: 1}, l: [1, 2, 9]}
          {op: add, path: /l/-1, value: 9}       | {a: {b: 1}, l: [1, 2, 9]}
          {op: remove, path: /l/-1}              | {a: {b: 1}, l: [1]}
          {op: remove, path: /a/b}               | {a: {}, l: [1, 2]}
          {op: replace, path: /l/0, value: 9}    | {a: {b: 1}, l: [9, 2]}
          {op: replace, path: /a/c, value: 9}    | {a: {b: 1, c: 9}, l: [1, 2]}
          {op: replace, path: "", value: {z: 1}} | {z: 1}
          {op: move, from: /l/0, path: /l/1}     | {a: {b: 1}, l: [2, 1]}
          {op: copy, from: /a, path: /l/0}       | {a: {b: 1}, l: [{b: 1}, 1, 2]}
          {op: test, path: /a, value: {b: 1.0}}  | {a: {b: 1}, l: [1, 2]}
          {op: test, path: /a/c, value: null}    | {a: {b: 1}, l: [1, 2]}
          """)
  void performs(String operation, String result) {
    assertThat(patched(operation)).isEqualTo(YamlReader.readObject(result));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {op: test, path: /a/b, value: 2}   | 422 | test /a/b: the value is not the expected one
          {op: remove, path: /a/c}           | 422 | has no "c"
          {op: add, path: /x/z, value: 1}    | 422 | has no "x"
          {op: add, path: /l/3, value: 1}    | 422 | has no index "3"
          {op: move, from: /a, path: /a/b}   | 422 | has no "a"
          {op: add, path: a, value: 1}       | 422 | starts with /
          {op: replace, path: "", value: 1}  | 422 | not an object
          {op: increment, path: /a}          | 422 | op must be
          1                                  | 400 | array of operations
          """)
  void refuses(String operation, int code, String why) {
    assertThatThrownBy(() -> patched(operation))
        .hasMessageContaining(why)
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Test
  void statesItsLimits() {
    assertThatThrownBy(() -> patched("{op: test, path: /x},".repeat(10_001)))
        .hasMessageContaining("is 10000, got 10001");
    assertThatThrownBy(() -> patched("{op: copy, from: /l, path: /l/0},".repeat(40)))
        .hasMessageContaining("limit of 3145728 bytes");
    assertThatThrownBy(() -> patched("{op: copy, from: /a, path: /a/b},".repeat(300)))
        .hasMessageContaining("limit of 200 levels");
    JsonObject wide = JsonObject.of("l", new JsonArray(Collections.nCopies(200_000, Json.of(0))));
    Json removals =
        new JsonArray(
            Collections.nCopies(10_000, JsonObject.of("op", "remove").with("path", "/l/0")));
    assertThatThrownBy(() -> JsonPatch.apply(wide, removals)).hasMessageContaining("split it up");
  }

  @Provide
  Arbitrary<JsonObject> trees() {
    return JsonTrees.objects();
  }

  @Property
  void removeUndoesAdd(@ForAll("trees") JsonObject target, @ForAll("trees") JsonObject added) {
    for (String key : added.keys()) {
      JsonObject at = JsonObject.of("path", "/" + key.replace("~", "~0").replace("/", "~1"));
      JsonObject with =
          JsonPatch.apply(target, JsonArray.of(at.with("op", "add").with("value", added.get(key))));
      assertThat(with).isEqualTo(target.with(key, added.get(key)));
      assertThat(JsonPatch.apply(with, JsonArray.of(at.with("op", "remove"))))
          .isEqualTo(target.without(key));
    }
  }

  @Provide
  Arbitrary<JsonObject> operations() {
    Arbitrary<String> paths =
        Arbitraries.of("/a", "/b", "/l", "/0", "/-", "/-9", "/", "/99999999999")
            .list()
            .ofMaxSize(3)
            .map(steps -> String.join("", steps));
    return Combinators.combine(
            Arbitraries.of("add", "remove", "replace", "move", "copy", "test"),
            paths,
            paths,
            JsonTrees.values())
        .as(
            (op, path, from, value) ->
                JsonObject.of("op", op).with("path", path).with("from", from).with("value", value));
  }

  @Property(tries = 2000)
  void anyOperationIsPerformedOrRefused(@ForAll("operations") JsonObject operation) {
    try {
      JsonObject result = JsonPatch.apply(TARGET, JsonArray.of(operation));
      assertThat(JsonReader.read(result.toString())).isEqualTo(result);
    } catch (ApiException e) {
      assertThat(e.code()).isEqualTo(422);
    }
  }
}
