package kemudi.model.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class JsonObjectBuilderTest {
  @Property(seed = "1")
  void keysComeOutSortedEachWithItsLastValue(
      @ForAll @Size(max = 200) List<@IntRange(max = 80) Integer> keys) {
    JsonObject.Builder builder = new JsonObject.Builder();
    SortedMap<String, Json> expected = new TreeMap<>();
    for (int i = 0; i < keys.size(); i++) {
      String key = "k" + keys.get(i);
      assertThat(builder.put(key, Json.of(i))).isEqualTo(expected.put(key, Json.of(i)) == null);
    }
    JsonObject built = builder.build();
    assertThat(built.keys()).containsExactlyElementsOf(expected.keySet());
    expected.forEach((key, value) -> assertThat(built.get(key)).isEqualTo(value));
  }
}
