package kemudi.server.structural;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonPathTest {
  private static final JsonObject VALUE =
      YamlReader.readObject("{a: {b.c: 1}, list: [{k: p, v: 1}, {k: q, v: 10, deep: {z: here}}]}");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      .a.b\\.c | 1
      .a['b.c'] | 1
      .a | {"b.c":1}
      .list[*].k | p
      .list[-1].k | q
      .list[1:].k | q
      .list[?(@.k == 'q')].v | 10
      .list[?(@.v>9)].k | q
      .list[?(@.deep)].k | q
      ..z | here
      .list[5] | nothing
      .list[ | unreadable
      """)
  void findsTheFirstMatch(String path, String expected) {
    assertThat(
            JsonPath.parse(path)
                .map(each -> each.first(VALUE).map(JsonPath::text).orElse("nothing"))
                .orElse("unreadable"))
        .isEqualTo(expected);
  }
}
