package kemudi.node.streams;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.spdy.DefaultSpdyDataFrame;
import io.netty.handler.codec.spdy.DefaultSpdySynStreamFrame;
import io.netty.handler.codec.spdy.SpdyDataFrame;
import io.netty.handler.codec.spdy.SpdyFrameCodec;
import io.netty.handler.codec.spdy.SpdyGoAwayFrame;
import io.netty.handler.codec.spdy.SpdyPingFrame;
import io.netty.handler.codec.spdy.SpdySynStreamFrame;
import io.netty.handler.codec.spdy.SpdyVersion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import kemudi.model.http.Duplex;
import kemudi.model.http.Frames;

/// SPDY as Kubernetes uses it: the frames without the windows, so that only TCP holds a sender
/// back.
final class SpdyClient implements AutoCloseable {
  private static final int MOST_FRAME_BYTES = 64 << 10;

  /// Some bytes of one stream.
  record Piece(int streamId, ByteBuffer bytes) {}

  private final Frames frames;

  SpdyClient(Duplex wire) {
    this.frames = new Frames(wire, codec(), codec());
  }

  private static SpdyFrameCodec codec() {
    return new SpdyFrameCodec(SpdyVersion.SPDY_3_1, MOST_FRAME_BYTES, 16 << 10, 6, 15, 8);
  }

  /// A server takes one stream's frames in order, so data may follow without waiting for its reply.
  void open(int streamId, String streamType) throws IOException {
    SpdySynStreamFrame frame = new DefaultSpdySynStreamFrame(streamId, 0, (byte) 0);
    frame.headers().add("streamtype", streamType);
    frames.write(frame);
  }

  void send(int streamId, byte[] bytes, int from) throws IOException {
    for (int at = from; at < bytes.length; at += MOST_FRAME_BYTES) {
      int length = Math.min(MOST_FRAME_BYTES, bytes.length - at);
      frames.write(new DefaultSpdyDataFrame(streamId, Unpooled.wrappedBuffer(bytes, at, length)));
    }
  }

  /// Closes this side of one stream.
  void end(int streamId) throws IOException {
    frames.write(new DefaultSpdyDataFrame(streamId).setLast(true));
  }

  /// The next bytes of any stream, or nothing once the server has ended the session.
  Optional<Piece> receive() throws IOException {
    for (var frame = frames.read(); frame.isPresent(); frame = frames.read()) {
      switch (frame.get()) {
        case SpdyDataFrame data when data.content().isReadable() -> {
          return Optional.of(new Piece(data.streamId(), data.content().nioBuffer()));
        }
        case SpdyGoAwayFrame _ -> {
          return Optional.empty();
        }
        case SpdyPingFrame ping -> frames.write(ping);
        default -> {}
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() {
    frames.close();
  }
}
