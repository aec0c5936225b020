package kemudi.model.json;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import kemudi.model.schema.Schema;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/// Random trees for property tests.
public final class JsonTrees {
  /// Texts that some syntax or other gives a meaning to.
  private static final List<String> AWKWARD =
      List.of(
          "",
          " ",
          "null",
          "~",
          "yes",
          "n",
          "0644",
          "1e3",
          "0x1f",
          "1_000",
          "-",
          "a: b",
          "a #b",
          "<<",
          "=",
          "*a",
          "&a",
          "---",
          "'",
          "\"",
          "\\",
          "a/b",
          "~0",
          "\n",
          "\r\n",
          "\t",
          "\0",
          "\u0085",
          "\u2028",
          "\ufeff",
          "é",
          "😀",
          "2001-01-01",
          "kind",
          "metadata");

  private JsonTrees() {}

  /// Any value, up to four levels deep.
  public static Arbitrary<Json> values() {
    return values(texts(), texts(), 3);
  }

  public static Arbitrary<JsonObject> objects() {
    return objects(texts(), values(texts(), texts(), 2));
  }

  /// Objects whose keys and texts are these few words, so that two of them have much in common.
  public static Arbitrary<JsonObject> objectsOf(String... words) {
    return objects(Arbitraries.of(words), values(Arbitraries.of(words), Arbitraries.of(words), 3));
  }

  /// Objects with some of a type's fields, each well-formed but not canonical, and rarely valid.
  public static Arbitrary<JsonObject> shapedLike(Schema.Struct type) {
    return Arbitraries.randomValue(random -> (JsonObject) shaped(type, random, 0));
  }

  public static Arbitrary<String> texts() {
    return Arbitraries.oneOf(
        Arbitraries.of(AWKWARD),
        Arbitraries.strings().ascii().ofMaxLength(6),
        Arbitraries.strings().withCharRange('\0', '\ud7ff').ofMaxLength(4));
  }

  private static Arbitrary<Json> values(
      Arbitrary<String> keys, Arbitrary<String> texts, int depth) {
    Arbitrary<Json> scalars =
        Arbitraries.oneOf(
            List.of(
                texts.<Json>map(Json::of),
                Arbitraries.longs().<Json>map(Json::of),
                Arbitraries.doubles().<Json>map(JsonNumber::new),
                Arbitraries.<Json>of(JsonBoolean.TRUE, JsonBoolean.FALSE, JsonNull.NULL)));
    if (depth == 0) {
      return scalars;
    }
    Arbitrary<Json> inner = values(keys, texts, depth - 1);
    return Arbitraries.<Json>oneOf(
            List.of(
                scalars, inner.list().ofMaxSize(3).<Json>map(JsonArray::new), objects(keys, inner)))
        .withoutEdgeCases();
  }

  private static Arbitrary<JsonObject> objects(Arbitrary<String> keys, Arbitrary<Json> values) {
    return Combinators.combine(keys, values)
        .as(Map::entry)
        .list()
        .ofMaxSize(4)
        .map(
            entries -> {
              JsonObject.Builder object = new JsonObject.Builder();
              entries.forEach(entry -> object.put(entry.getKey(), entry.getValue()));
              return object.build();
            });
  }

  private static Json shaped(Schema type, Random random, int depth) {
    JsonObject.Builder object = new JsonObject.Builder();
    return switch (type) {
      case Schema.Struct struct -> {
        for (Schema.Field field : struct.fields()) {
          if (depth < 7 && random.nextInt(struct.fields().size()) < 4) {
            object.put(field.name(), shaped(field.schema(), random, depth + 1));
          }
        }
        yield object.build();
      }
      case Schema.MapOf map -> {
        random
            .ints(2, 0, 4)
            .forEach(key -> object.put("k" + key, shaped(map.values(), random, depth + 1)));
        yield object.build();
      }
      case Schema.ListOf list ->
          new JsonArray(
              Stream.generate(() -> shaped(list.items(), random, depth + 1))
                  .limit(random.nextInt(3))
                  .toList());
      case Schema.SchemaOr either -> shaped(either.schema(), random, depth + 1);
      case Schema.Any _ -> JsonObject.of("any", "thing");
      case Schema.Scalar scalar -> scalar(scalar, random.nextInt(4));
    };
  }

  private static Json scalar(Schema.Scalar type, int choice) {
    return switch (type) {
      case STRING -> Json.of("abc".substring(choice));
      case BOOLEAN -> Json.of(choice < 2);
      case INT32, INT64, DOUBLE, INT_OR_STRING -> Json.of(choice);
      case BYTES -> Json.of("YWJj".repeat(choice));
      case TIME, MICRO_TIME -> Json.of("2024-02-29T10:00:00.5+0" + choice + ":00");
      case QUANTITY -> Json.of(choice + ".5Gi");
    };
  }
}
