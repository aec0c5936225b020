package kemudi.model.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.streams.ReadStream;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class IncomingBytesTest {
  private static final int PIECE = 64 << 10;

  private final Source source = new Source();
  private final IncomingBytes bytes = IncomingBytes.of(source, Duration.ofSeconds(60), () -> {});

  @Test
  void theSenderWaitsForTheReader() throws IOException {
    assertThat(source.sendUntilPaused()).isEqualTo(4);
    bytes.skipNBytes(2L * PIECE);
    assertThat(source.sendUntilPaused()).isEqualTo(2);
  }

  @Test
  void aResumeThatOvertakesAPauseLetsInOnlyOnePiece() {
    assertThat(source.sendUntilPaused()).isEqualTo(4);
    source.resume();
    assertThat(source.sendUntilPaused()).isEqualTo(1);
  }

  private static final class Source implements ReadStream<Buffer> {
    private Handler<Buffer> handler;
    private boolean paused;

    /// Returns the number of pieces sent, and gives up at 100.
    int sendUntilPaused() {
      int sent = 0;
      for (; !paused && sent < 100; sent++) {
        handler.handle(Buffer.buffer(new byte[PIECE]));
      }
      return sent;
    }

    @Override
    public Source handler(Handler<Buffer> handler) {
      this.handler = handler;
      return this;
    }

    @Override
    public Source pause() {
      paused = true;
      return this;
    }

    @Override
    public Source resume() {
      paused = false;
      return this;
    }

    @Override
    public Source fetch(long amount) {
      return resume();
    }

    @Override
    public Source endHandler(Handler<Void> handler) {
      return this;
    }

    @Override
    public Source exceptionHandler(Handler<Throwable> handler) {
      return this;
    }
  }
}
