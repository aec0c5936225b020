package kemudi.model.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import kemudi.model.lifecycle.Threads;

/// The server's end of a WebSocket, for code that blocks. Vert.x's own takes its subprotocols from
/// the listener, while ours depend on the URL.
public final class WebSocket implements AutoCloseable {
  /// The longest message that a client may send.
  public static final int MOST_MESSAGE_BYTES = 16 << 20;

  private static final String KEY_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"; // RFC 6455
  private static final Duration HEARTBEAT = Duration.ofSeconds(10);

  /// Takes a client's messages, one at a time. The client is held back while it blocks.
  @FunctionalInterface
  public interface Listener {
    void hear(byte[] message) throws IOException;
  }

  private final Frames frames;
  private final Threads threads = new Threads("WebSocket");
  private final CountDownLatch left = new CountDownLatch(1);
  private final AtomicBoolean closing = new AtomicBoolean();

  /// Takes a connection whose handshake is done.
  public WebSocket(Duplex wire) {
    this.frames =
        new Frames(
            wire,
            new WebSocket13FrameEncoder(false),
            new WebSocket13FrameDecoder(
                WebSocketDecoderConfig.newBuilder()
                    .maxFramePayloadLength(MOST_MESSAGE_BYTES)
                    .closeOnProtocolViolation(false)
                    .build()),
            new WebSocketFrameAggregator(MOST_MESSAGE_BYTES));
  }

  public static boolean isAskedFor(Exchange exchange) {
    return Upgrades.isAskedFor(exchange)
        && exchange.header("Upgrade").equalsIgnoreCase("websocket");
  }

  /// The subprotocols that a client offers, in its order of preference.
  public static List<String> offers(Exchange exchange) {
    return exchange.headers("Sec-WebSocket-Protocol").stream()
        .flatMap(line -> Stream.of(line.split(",", -1)))
        .map(String::strip)
        .filter(offer -> !offer.isEmpty())
        .toList();
  }

  /// Completes the handshake with one of the client's [#offers], or with "" for none. A request
  /// that is no proper handshake is answered with a 400.
  public static WebSocket accept(Exchange exchange, String protocol) throws IOException {
    String key = exchange.header("Sec-WebSocket-Key");
    if (key.isEmpty() || !exchange.header("Sec-WebSocket-Version").equals("13")) {
      String why = "a WebSocket request needs a Sec-WebSocket-Key and Sec-WebSocket-Version 13";
      exchange.addHeader("Sec-WebSocket-Version", "13");
      exchange.send(400, "text/plain", why.getBytes(UTF_8));
      throw new IOException(why);
    }
    MultiMap headers =
        MultiMap.caseInsensitiveMultiMap()
            .add("Upgrade", "websocket")
            .add("Connection", "Upgrade")
            .add("Sec-WebSocket-Accept", proof(key));
    if (!protocol.isEmpty()) {
      headers.add("Sec-WebSocket-Protocol", protocol);
    }
    return new WebSocket(Duplex.of(Upgrades.accept(exchange, headers), Buffer.buffer()));
  }

  private static String proof(String key) {
    try {
      byte[] text = (key + KEY_SUFFIX).getBytes(ISO_8859_1);
      return Base64.getEncoder().encodeToString(MessageDigest.getInstance("SHA-1").digest(text));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-1", e);
    }
  }

  /// Starts to read. `onLeaving` runs once the client has left or has broken the protocol.
  public void listen(Listener listener, Runnable onLeaving) {
    threads.start(
        () -> {
          try {
            read(listener);
          } catch (IOException _) {
            frames.close();
          } finally {
            left.countDown();
            onLeaving.run();
          }
        });
    threads.start(this::beat);
  }

  private void read(Listener listener) throws IOException {
    boolean heeded = true;
    for (var frame = frames.read(); frame.isPresent(); frame = frames.read()) {
      switch ((WebSocketFrame) frame.get()) {
        case CloseWebSocketFrame _ -> {
          sendClose();
          return;
        }
        case PingWebSocketFrame ping -> sendUnlessClosing(new PongWebSocketFrame(ping.content()));
        case PongWebSocketFrame _ -> {}
        case WebSocketFrame message -> heeded = heeded && tell(listener, message);
      }
    }
  }

  /// A listener that fails hears no more, but the client still gets what is on its way to it.
  private static boolean tell(Listener listener, WebSocketFrame message) {
    try {
      listener.hear(ByteBufUtil.getBytes(message.content()));
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /// kubectl gives up on a server that sends no pong for a minute, and its pings can be stuck for
  /// longer behind input that nobody reads. A pong that fails also shows that the client is gone.
  private void beat() throws InterruptedException {
    try {
      while (!left.await(HEARTBEAT.toSeconds(), TimeUnit.SECONDS)) {
        sendUnlessClosing(new PongWebSocketFrame());
      }
    } catch (IOException _) {
      threads.close();
    }
  }

  public void send(byte[] message) throws IOException {
    sendUnlessClosing(new BinaryWebSocketFrame(Unpooled.wrappedBuffer(message)));
  }

  public void sendText(String message) throws IOException {
    sendUnlessClosing(new TextWebSocketFrame(message));
  }

  private void sendUnlessClosing(WebSocketFrame frame) throws IOException {
    if (!closing.get()) {
      frames.write(frame);
    }
  }

  private void sendClose() throws IOException {
    if (closing.compareAndSet(false, true)) {
      frames.write(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE, ""));
    }
  }

  /// Says that all has been sent, and waits for the client to agree.
  public void finish() throws IOException, InterruptedException {
    sendClose();
    var _ = left.await(Duplex.LINGER.toSeconds(), TimeUnit.SECONDS);
  }

  @Override
  public void close() {
    frames.close();
    threads.close();
  }
}
