package kemudi.model.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.impl.http1.Http1ServerConnection;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Turns an HTTP connection into a stream of bytes, at either end. Vert.x offers that only for a
/// GET, and SPDY upgrades a POST, so this is the one class that reaches into its internals.
public final class Upgrades {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int MOST_ANSWER_BYTES = 256 << 10;
  private static final String BLANK_LINE = "\r\n\r\n";
  private static final List<String> HANDSHAKE =
      List.of(
          "Upgrade",
          "Sec-WebSocket-Key",
          "Sec-WebSocket-Protocol",
          "Sec-WebSocket-Version",
          "X-Stream-Protocol-Version");
  private static final Pattern STATUS_LINE = Pattern.compile("HTTP/1\\.[01] (\\d{3}).*");

  /// A server's answer to an upgrade.
  ///
  /// @param rest after a 101, what has already come of the stream; otherwise the body, if its
  ///   length was declared
  public record Answer(int status, MultiMap headers, Buffer rest) {}

  /// A connection that a server has upgraded, with the headers of its 101.
  public record Upgraded(MultiMap headers, Duplex wire) {}

  /// A server's refusal to upgrade. The message is its body.
  public static final class Refused extends IOException {
    private final int status;

    private Refused(Answer answer) {
      super(
          answer.rest().length() == 0
              ? "status " + answer.status()
              : answer.rest().toString().strip());
      this.status = answer.status() >= 400 ? answer.status() : 502;
    }

    /// The code to pass on, which is always an error's.
    public int status() {
      return status;
    }
  }

  private Upgrades() {}

  public static boolean isAskedFor(Exchange exchange) {
    return !exchange.header("Upgrade").isEmpty()
        && exchange.raw().connection() instanceof Http1ServerConnection;
  }

  /// Replies 101 with these headers to a request that [#isAskedFor] it. The socket comes paused,
  /// and the caller closes it.
  public static NetSocket accept(Exchange exchange, MultiMap headers) throws IOException {
    Buffer head = head("HTTP/1.1 101 Switching Protocols", headers);
    exchange.raw().response().setStatusCode(101); // so that nothing else replies
    Future<NetSocket> taken = ((Http1ServerConnection) exchange.raw().connection()).netSocket();
    NetSocket socket = Futures.await(taken, PATIENCE).pause();
    Futures.await(socket.write(head), PATIENCE);
    return socket;
  }

  /// Asks for an upgrade on a new connection, and leaves it paused. Unless the answer is 101, close
  /// it: whoever got to write on it next would speak with this side's credentials.
  public static Answer ask(NetSocket socket, String method, String target, MultiMap headers)
      throws IOException {
    // A write that fails must not discard what the server sent before it closed.
    ((NetSocketInternal) socket).channelHandlerContext().channel().config().setAutoClose(false);
    Promise<Answer> answer = Promise.promise();
    Buffer heard = Buffer.buffer();
    socket.endHandler(_ -> answer.tryFail("the connection closed before the answer was whole"));
    socket.exceptionHandler(answer::tryFail);
    socket.handler(
        bytes -> {
          Optional<Answer> whole = parse(heard.appendBuffer(bytes));
          if (whole.isPresent()) {
            socket.pause();
            answer.tryComplete(whole.get());
          } else if (heard.length() > MOST_ANSWER_BYTES) {
            socket.pause();
            answer.tryFail(
                "the answer is not HTTP, or is longer than " + MOST_ANSWER_BYTES + " bytes");
          }
        });
    Futures.await(socket.write(head(method + " " + target + " HTTP/1.1", headers)), PATIENCE);
    return Futures.await(answer.future(), PATIENCE);
  }

  /// As [#ask], for a caller that can use nothing but a 101. Otherwise the socket is closed.
  public static Upgraded demand(NetSocket socket, String method, String target, MultiMap headers)
      throws IOException {
    try {
      Answer answer = ask(socket, method, target, headers);
      if (answer.status() != 101) {
        throw new Refused(answer);
      }
      return new Upgraded(answer.headers(), Duplex.of(socket, answer.rest()));
    } catch (IOException e) {
      socket.close().onFailure(_ -> {});
      throw e;
    }
  }

  /// The headers of a request that make its WebSocket or SPDY handshake, and no others.
  public static MultiMap handshakeOf(Exchange exchange) {
    MultiMap headers = MultiMap.caseInsensitiveMultiMap().add("Connection", "Upgrade");
    for (String name : HANDSHAKE) {
      exchange.headers(name).forEach(value -> headers.add(name, value));
    }
    return headers;
  }

  /// Gives a client the server's 101, and then copies each way as [Duplex#join] does.
  public static void join(Exchange exchange, Upgraded server) throws IOException {
    join(exchange, server, Duplex.Carrier.PLAIN);
  }

  public static void join(Exchange exchange, Upgraded server, Duplex.Carrier carrier)
      throws IOException {
    try (Duplex far = server.wire()) {
      Duplex.join(Duplex.of(accept(exchange, server.headers()), Buffer.buffer()), far, carrier);
    }
  }

  /// Tells the peer that nothing follows what has been written, and goes on reading.
  static void endOutput(NetSocket socket) {
    DuplexChannel channel =
        (DuplexChannel) ((NetSocketInternal) socket).channelHandlerContext().channel();
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    ChannelFuture said = tls == null ? channel.newSucceededFuture() : tls.closeOutbound();
    var _ =
        said.addListener(
            _ -> {
              var _ = channel.shutdownOutput();
            });
  }

  private static Optional<Answer> parse(Buffer heard) {
    String text = heard.toString(ISO_8859_1);
    int end = text.indexOf(BLANK_LINE);
    List<String> lines = List.of(text.substring(0, Math.max(end, 0)).split("\r\n", -1));
    Matcher status = STATUS_LINE.matcher(lines.getFirst());
    if (!status.matches()) {
      return Optional.empty();
    }
    MultiMap headers = MultiMap.caseInsensitiveMultiMap();
    lines.stream()
        .skip(1)
        .map(line -> line.split(":", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> headers.add(parts[0], parts[1].strip()));
    Buffer rest = heard.getBuffer(end + BLANK_LINE.length(), heard.length());
    int code = Integer.parseInt(status.group(1));
    if (code == 101) {
      return Optional.of(new Answer(code, headers, rest));
    }
    String declared = requireNonNullElse(headers.get("Content-Length"), "");
    int length = declared.matches("\\d{1,9}") ? Integer.parseInt(declared) : 0;
    return rest.length() < length
        ? Optional.empty()
        : Optional.of(new Answer(code, headers, rest.getBuffer(0, length)));
  }

  private static Buffer head(String firstLine, MultiMap headers) throws IOException {
    List<String> lines = new ArrayList<>(List.of(firstLine));
    headers.forEach((name, value) -> lines.add(name + ": " + value));
    if (lines.stream().anyMatch(line -> line.contains("\r") || line.contains("\n"))) {
      throw new IOException("a header has a line break");
    }
    return Buffer.buffer((String.join("\r\n", lines) + BLANK_LINE).getBytes(ISO_8859_1));
  }
}
