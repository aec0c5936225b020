package kemudi.node.registry.api;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.Fuzz;
import org.junit.jupiter.api.Test;

class ByteRangeFuzzTest {
  @Test
  void aRangeIsEmptyOrInsideItsBlob() {
    Fuzz.refusedBy()
        .texts(
            header ->
                ByteRange.parse(header, 1000)
                    .filter(range -> range.length() != 0)
                    .ifPresent(
                        range -> {
                          assertThat(range.start()).isBetween(0L, 999L);
                          assertThat(range.length()).isBetween(1L, 1000 - range.start());
                        }),
            "bytes=10-99",
            "bytes=-500",
            "bytes=900-");
  }
}
