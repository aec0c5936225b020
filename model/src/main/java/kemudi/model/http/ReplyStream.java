package kemudi.model.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.streams.WriteStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// A Vert.x stream as an [OutputStream] that gathers small writes and blocks while the peer lags.
class ReplyStream extends OutputStream {
  private static final int CHUNK = 128 << 10;

  private final Writes writes;
  private @Nullable Buffer gathered;

  ReplyStream(WriteStream<Buffer> sink, Duration patience) {
    this.writes = new Writes(sink, patience);
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    Buffer buffer = gathered == null ? Buffer.buffer(length) : gathered;
    gathered = buffer.appendBytes(bytes, offset, length);
    if (buffer.length() >= CHUNK) {
      gathered = null;
      writes.add(buffer);
    }
  }

  @Override
  public void flush() throws IOException {
    Buffer ready = gathered;
    gathered = null;
    if (ready != null) {
      writes.add(ready);
    }
    writes.drain();
  }
}
