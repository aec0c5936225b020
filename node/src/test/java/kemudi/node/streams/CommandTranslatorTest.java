package kemudi.node.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.spdy.DefaultSpdyDataFrame;
import io.netty.handler.codec.spdy.SpdyDataFrame;
import io.netty.handler.codec.spdy.SpdyFrameCodec;
import io.netty.handler.codec.spdy.SpdySynStreamFrame;
import io.netty.handler.codec.spdy.SpdyVersion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import kemudi.model.http.Duplex;
import kemudi.model.http.Frames;
import kemudi.model.http.WebSocket;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Threads;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.ByteRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class CommandTranslatorTest {
  private static final Wanted PIPES = new Wanted(true, true, true, false);
  private static final Wanted TERMINAL = new Wanted(true, true, true, true);

  /// A translator between two ends that the test plays.
  private static final class Session implements AutoCloseable {
    private final Lifecycle parts = new Lifecycle();
    private final Frames client;
    private final Frames runtime;
    private final Duplex runtimeWire;

    Session(Wanted wanted) throws IOException {
      List<Duplex> near = connection();
      List<Duplex> far = connection();
      runtimeWire = far.get(1);
      client =
          parts.own(
              new Frames(
                  near.get(1),
                  new WebSocket13FrameEncoder(true),
                  new WebSocket13FrameDecoder(false, false, 1 << 20)));
      runtime =
          parts.own(
              new Frames(
                  runtimeWire,
                  new SpdyFrameCodec(SpdyVersion.SPDY_3_1),
                  new SpdyFrameCodec(SpdyVersion.SPDY_3_1)));
      parts
          .own(new Threads("translator"))
          .start(
              () -> {
                try (WebSocket socket = new WebSocket(near.get(0));
                    SpdyClient spdy = new SpdyClient(far.get(0))) {
                  new CommandTranslator(socket, spdy, wanted).run();
                }
              });
    }

    private static List<Duplex> connection() throws IOException {
      Pipe there = Pipe.open();
      Pipe back = Pipe.open();
      return List.of(end(back, there), end(there, back));
    }

    private static Duplex end(Pipe in, Pipe out) {
      Lifecycle both = new Lifecycle();
      return new Duplex(
          both.own(Channels.newInputStream(in.source())),
          both.own(Channels.newOutputStream(out.sink())),
          both::close);
    }

    void clientSends(byte[] message) throws IOException {
      client.write(new BinaryWebSocketFrame(Unpooled.wrappedBuffer(message)));
    }

    void runtimeSends(Channel channel, String text) throws IOException {
      runtime.write(
          new DefaultSpdyDataFrame(channel.streamId(), Unpooled.copiedBuffer(text, UTF_8)));
    }

    List<String> opened(int count) throws IOException {
      List<String> types = new ArrayList<>();
      while (types.size() < count) {
        types.add(
            ((SpdySynStreamFrame) runtime.read().orElseThrow())
                .headers()
                .getAsString("streamtype"));
      }
      return types;
    }

    /// Lets the client leave, and returns by stream id what the runtime got: hex, and `.` for an
    /// end.
    Map<Integer, String> inputs() throws IOException {
      client.write(new CloseWebSocketFrame());
      Map<Integer, String> got = new HashMap<>();
      for (var frame = runtime.read(); frame.isPresent(); frame = runtime.read()) {
        if (frame.get() instanceof SpdyDataFrame data) {
          got.merge(
              data.streamId(),
              ByteBufUtil.hexDump(data.content()) + (data.isLast() ? "." : ""),
              String::concat);
        }
      }
      return got;
    }

    /// Lets the runtime hang up, and returns the client's messages, each after its channel's
    /// number.
    List<String> outputs() throws IOException {
      runtime.close();
      List<String> got = new ArrayList<>();
      while (client.read().orElseThrow() instanceof BinaryWebSocketFrame message) {
        got.add(message.content().readByte() + message.content().toString(UTF_8));
      }
      return got;
    }

    @Override
    public void close() {
      parts.close();
    }
  }

  @Test
  void aTerminalHasAResizeStreamAndOneOutput() throws IOException {
    try (Session session = new Session(TERMINAL)) {
      assertThat(session.opened(4)).containsExactly("stdin", "stdout", "error", "resize");
    }
  }

  @Test
  void theResultComesWholeAndLast() throws IOException {
    try (Session session = new Session(PIPES)) {
      assertThat(session.opened(4)).containsExactly("stdin", "stdout", "stderr", "error");
      session.runtimeSends(Channel.RESULT, "{\"status\":");
      session.runtimeSends(Channel.STDOUT, "out");
      session.runtimeSends(Channel.RESULT, "\"Success\"}");
      session.runtimeSends(Channel.STDERR, "err");
      assertThat(session.outputs())
          .containsExactly("1", "1out", "2err", "3{\"status\":\"Success\"}");
    }
  }

  @Property(tries = 100, seed = "1")
  void aRuntimeThatBreaksOffIsNeverASuccess(@ForAll @Size(max = 40) byte[] noise)
      throws IOException {
    try (Session session = new Session(PIPES)) {
      var _ = session.opened(4);
      session.runtimeWire.out().write(noise);
      assertThat(session.outputs().getLast())
          .startsWith("3{")
          .contains("\"status\":\"Failure\"", "closed the stream");
    }
  }

  @Property(tries = 200, seed = "2")
  void anyMessagesReachOnlyTheirOwnOpenStreams(
      @ForAll @Size(max = 30)
          List<@Size(max = 3) List<@ByteRange(min = -1, max = 4) Byte>> messages)
      throws IOException {
    Map<Integer, String> expected = new HashMap<>();
    try (Session session = new Session(TERMINAL)) {
      var _ = session.opened(4);
      for (List<Byte> message : messages) {
        ByteBuffer bytes = ByteBuffer.allocate(message.size());
        message.forEach(bytes::put);
        session.clientSends(bytes.array());
        String hex = HexFormat.of().formatHex(bytes.array());
        Map.of("00", 1, "04", 9)
            .forEach(
                (channel, stream) -> {
                  if (!expected.getOrDefault(stream, "").endsWith(".")) {
                    if (hex.equals("ff" + channel)) {
                      expected.merge(stream, ".", String::concat);
                    } else if (hex.startsWith(channel) && hex.length() > 2) {
                      expected.merge(stream, hex.substring(2), String::concat);
                    }
                  }
                });
      }
      assertThat(session.inputs()).isEqualTo(expected);
    }
  }
}
