package kemudi.model.join;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.CRC32;
import kemudi.model.Fuzz;
import kemudi.model.lifecycle.Problem;
import org.junit.jupiter.api.Test;

class JoinTokenFuzzTest {
  private static final JoinToken TOKEN =
      new JoinToken(
          List.of("10.0.0.1", "k8s.example"),
          6443,
          "ab".repeat(32),
          "cd".repeat(16),
          Instant.EPOCH);

  @Test
  void aDamagedWordIsNeverTakenForAnotherToken() {
    Fuzz.refusedBy(Problem.class)
        .texts(word -> assertThat(JoinToken.parse(word)).isEqualTo(TOKEN), TOKEN.text());
  }

  @Test
  void damageUnderAGoodChecksumIsReadOrRefused() {
    String prefix = "kemudi1_";
    byte[] whole = Base64.getUrlDecoder().decode(TOKEN.text().substring(prefix.length()));
    Fuzz.refusedBy(Problem.class)
        .bytes(
            body -> {
              CRC32 sum = new CRC32();
              sum.update(body);
              byte[] bytes =
                  ByteBuffer.allocate(4 + body.length)
                      .putInt((int) sum.getValue())
                      .put(body)
                      .array();
              String word = prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
              assertThat(JoinToken.parse(word).text()).isEqualTo(word);
            },
            Arrays.copyOfRange(whole, 4, whole.length));
  }
}
