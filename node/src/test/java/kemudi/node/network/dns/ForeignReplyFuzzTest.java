package kemudi.node.network.dns;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import kemudi.model.Fuzz;
import org.junit.jupiter.api.Test;

class ForeignReplyFuzzTest {
  private static final Question ASKED = new Question("a.example", 1, 0, false, false);

  @Test
  void aDamagedReplyIsIgnoredOrCanBeUsed() {
    byte[] question = ASKED.encode(7);
    byte[] records =
        HexFormat.of()
            .parseHex(
                "c00c000100010000012c0004c0000201" // an address
                    + "c00e000600010000012c0018c00ec00e"
                    + "00000001".repeat(5) // the zone's SOA
                    + "00002904d0000000000000"); // EDNS
    byte[] reply =
        ByteBuffer.allocate(question.length + records.length)
            .put(question)
            .put(records)
            .putShort(2, (short) Wire.REPLY)
            .putShort(6, (short) 1)
            .putShort(8, (short) 1)
            .putShort(10, (short) 1)
            .array();
    assertThat(ForeignReply.read(reply, 7, ASKED).orElseThrow().addresses(ASKED)).hasSize(1);

    Fuzz.refusedBy()
        .bytes(
            bytes ->
                ForeignReply.read(bytes, 7, ASKED)
                    .ifPresent(
                        read -> {
                          assertThat(read.lifetime())
                              .isBetween(Duration.ZERO, Duration.ofSeconds(30));
                          assertThat(read.aged(Duration.ofSeconds(5)).limit())
                              .isEqualTo(bytes.length);
                          assertThat(read.addresses(ASKED))
                              .hasSizeLessThanOrEqualTo(Wire.unsigned(ByteBuffer.wrap(bytes), 6));
                        }),
            reply);
  }
}
