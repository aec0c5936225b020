package kemudi.model.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class WebSocketTest {
  private static final int LAST = 0x80;
  private static final int BINARY = 2;

  private record Outcome(List<byte[]> heard, String sent) {}

  /// A client's frame, written from RFC 6455 and not with the codec under test.
  private static byte[] frame(int first, byte[] payload) {
    byte[] mask = {1, 2, 3, 4};
    ByteBuffer frame = ByteBuffer.allocate(8 + payload.length).put((byte) first);
    if (payload.length < 126) {
      frame.put((byte) (0x80 | payload.length));
    } else {
      frame.put((byte) (0x80 | 126)).putShort((short) payload.length);
    }
    frame.put(mask);
    for (int i = 0; i < payload.length; i++) {
      frame.put((byte) (payload[i] ^ mask[i % 4]));
    }
    return Arrays.copyOf(frame.array(), frame.position());
  }

  /// Serves a client that sends these bytes, so many at a time, and then leaves.
  private static Outcome serve(byte[] bytes, int step) throws InterruptedException {
    InputStream in =
        new ByteArrayInputStream(bytes) {
          @Override
          public synchronized int read(byte[] into, int at, int length) {
            return super.read(into, at, Math.min(length, step));
          }
        };
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    List<byte[]> heard = new CopyOnWriteArrayList<>();
    CountDownLatch left = new CountDownLatch(1);
    try (WebSocket socket = new WebSocket(new Duplex(in, out, () -> {}))) {
      socket.listen(heard::add, left::countDown);
      assertThat(left.await(30, TimeUnit.SECONDS)).as("the client is seen to leave").isTrue();
    }
    return new Outcome(heard, HexFormat.of().formatHex(out.toByteArray()));
  }

  @Property(tries = 200, seed = "1")
  void messagesSurviveAnyFragmentsPingsAndReads(
      @ForAll @Size(max = 5) List<@Size(max = 400) byte[]> messages,
      @ForAll @IntRange(min = 1, max = 500) int step)
      throws InterruptedException {
    Random random = new Random(step);
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    for (byte[] message : messages) {
      int cut = random.nextInt(message.length + 1);
      wire.writeBytes(frame(BINARY, Arrays.copyOf(message, cut)));
      wire.writeBytes(frame(LAST | 9, new byte[] {7}));
      wire.writeBytes(frame(LAST, Arrays.copyOfRange(message, cut, message.length)));
    }
    wire.writeBytes(frame(LAST | 8, new byte[0]));
    Outcome outcome = serve(wire.toByteArray(), step);
    assertThat(outcome.heard()).containsExactlyElementsOf(messages);
    assertThat(outcome.sent()).isEqualTo("8a0107".repeat(messages.size()) + "880203e8");
  }

  @Property(tries = 300, seed = "2")
  void noiseEndsTheConnectionAndSparesWhatCameBefore(@ForAll @Size(max = 60) byte[] noise)
      throws InterruptedException {
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    wire.writeBytes(frame(LAST | BINARY, new byte[] {42}));
    wire.writeBytes(noise);
    assertThat(serve(wire.toByteArray(), 7).heard().getFirst()).containsExactly(42);
  }

  @Test
  void aMessagePastTheLimitIsNotHeard() throws InterruptedException {
    int length = WebSocket.MOST_MESSAGE_BYTES + 1;
    ByteBuffer wire =
        ByteBuffer.allocate(14 + length)
            .put((byte) (LAST | BINARY))
            .put((byte) 0xff)
            .putLong(length);
    assertThat(serve(wire.array(), 1 << 16).heard()).isEmpty();
  }
}
