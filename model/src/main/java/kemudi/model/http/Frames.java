package kemudi.model.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;

/// Runs one of Netty's codecs over a [Duplex], for code that blocks. One thread reads, and any may
/// write. Frames hold only heap memory, so nobody need release them.
public final class Frames implements AutoCloseable {
  private final Duplex wire;
  private final EmbeddedChannel decoder;
  private final EmbeddedChannel encoder;
  private final ReentrantLock writing = new ReentrantLock();
  private final byte[] piece = new byte[64 << 10];

  public Frames(Duplex wire, ChannelHandler encoder, ChannelHandler... decoders) {
    this.wire = wire;
    this.encoder = onHeap(encoder);
    this.decoder = onHeap(decoders);
  }

  private static EmbeddedChannel onHeap(ChannelHandler... handlers) {
    EmbeddedChannel channel = new EmbeddedChannel(handlers);
    channel.config().setAllocator(new UnpooledByteBufAllocator(false, true));
    return channel;
  }

  /// The next frame, or nothing once the peer has closed the connection.
  public Optional<Object> read() throws IOException {
    Optional<Object> frame = decode(0);
    while (frame.isEmpty()) {
      int length = wire.in().read(piece);
      if (length < 0) {
        return Optional.empty();
      }
      frame = decode(length);
    }
    return frame;
  }

  private Optional<Object> decode(int length) throws IOException {
    synchronized (decoder) {
      if (!decoder.isOpen()) {
        throw new ClosedChannelException();
      }
      try {
        if (length > 0) {
          decoder.writeInbound(decoder.alloc().heapBuffer(length).writeBytes(piece, 0, length));
        }
        return Optional.ofNullable(decoder.readInbound());
      } catch (Exception e) { // Netty throws checked ones too, without declaring them
        throw new IOException("a frame cannot be read: " + e.getMessage(), e);
      }
    }
  }

  /// Returns once the peer's connection has taken the frame.
  public void write(Object frame) throws IOException {
    writing.lock();
    try {
      for (ByteBuf part : encode(frame)) {
        wire.out().write(ByteBufUtil.getBytes(part));
      }
      wire.out().flush();
    } finally {
      writing.unlock();
    }
  }

  private List<ByteBuf> encode(Object frame) throws IOException {
    synchronized (encoder) {
      if (!encoder.isOpen()) {
        throw new ClosedChannelException();
      }
      encoder.writeOutbound(frame);
      List<ByteBuf> parts = new ArrayList<>();
      for (ByteBuf part = encoder.readOutbound(); part != null; part = encoder.readOutbound()) {
        parts.add(part);
      }
      return parts;
    }
  }

  @Override
  public void close() {
    wire.close();
    synchronized (decoder) {
      var _ = decoder.pipeline().close(); // the channel's own close would report a half frame
    }
    synchronized (encoder) {
      var _ = encoder.pipeline().close();
    }
  }
}
