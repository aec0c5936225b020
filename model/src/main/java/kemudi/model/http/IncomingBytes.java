package kemudi.model.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.streams.ReadStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// A Vert.x stream as an [InputStream]. It holds little: the sender is paused while the reader
/// lags.
public final class IncomingBytes extends InputStream {
  private static final int HIGH_WATER = 256 << 10;

  private final ReadStream<Buffer> source;
  private final Duration patience;
  private final Runnable abandon;
  private final Deque<Buffer> chunks = new ArrayDeque<>();
  private OptionalLong lastMoment = OptionalLong.empty();
  private int offset;
  private int held;
  private boolean paused;
  private boolean ended;
  private @Nullable Throwable failure;

  private IncomingBytes(ReadStream<Buffer> source, Duration patience, Runnable abandon) {
    this.source = source;
    this.patience = patience;
    this.abandon = abandon;
  }

  /// Call this on the stream's event loop, before any of it has been delivered. A read fails after
  /// `patience` without a byte, and `abandon` runs if the reader closes before the end.
  public static IncomingBytes of(ReadStream<Buffer> source, Duration patience, Runnable abandon) {
    IncomingBytes bytes = new IncomingBytes(source, patience, abandon);
    source.handler(bytes::receive).endHandler(_ -> bytes.end(null)).exceptionHandler(bytes::end);
    return bytes;
  }

  /// Makes reads fail that would wait beyond this time from now, however the bytes trickle.
  synchronized void endWithin(Duration limit) {
    lastMoment = OptionalLong.of(System.nanoTime() + limit.toNanos());
  }

  private void receive(Buffer chunk) {
    boolean full;
    synchronized (this) {
      if (ended || chunk.length() == 0) {
        return;
      }
      chunks.add(chunk);
      held += chunk.length();
      // Even if it counts as paused: a resume that was on its way may have undone that.
      full = held >= HIGH_WATER;
      notifyAll();
    }
    if (full) {
      // Outside the lock, as Vert.x takes locks of its own; and before the flag is set, so that a
      // reader's resume cannot come first.
      source.pause();
      synchronized (this) {
        paused = true;
      }
      resumeIfDrained();
    }
  }

  private void resumeIfDrained() {
    synchronized (this) {
      if (!paused || held > HIGH_WATER / 2) {
        return;
      }
      paused = false;
    }
    source.resume();
  }

  /// Returns whether the stream had not ended before.
  synchronized boolean end(@Nullable Throwable cause) {
    if (ended) {
      return false;
    }
    ended = true;
    failure = cause;
    notifyAll();
    return true;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int at, int length) throws IOException {
    int count = length == 0 ? 0 : take(into, at, length);
    resumeIfDrained();
    return count;
  }

  private synchronized int take(byte[] into, int at, int length) throws IOException {
    long deadline = lastMoment.orElseGet(() -> System.nanoTime() + patience.toNanos());
    while (chunks.isEmpty() && !ended) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw new IOException(
            lastMoment.isPresent()
                ? "the body came too slowly"
                : "nothing arrived for " + patience.toSeconds() + " s");
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        throw Futures.interrupted(e);
      }
    }
    Buffer chunk = chunks.peek();
    if (chunk == null) {
      if (failure != null) {
        throw new IOException(failure.getMessage(), failure);
      }
      return -1;
    }
    int count = Math.min(length, chunk.length() - offset);
    chunk.getBytes(offset, offset + count, into, at);
    offset += count;
    held -= count;
    if (offset == chunk.length()) {
      chunks.remove();
      offset = 0;
    }
    return count;
  }

  /// Drops what is unread and what is still to come.
  @Override
  public void close() {
    boolean early;
    synchronized (this) {
      early = !ended && end(new IOException("the stream was closed"));
      chunks.clear();
      held = 0;
    }
    resumeIfDrained();
    if (early) {
      abandon.run();
    }
  }
}
