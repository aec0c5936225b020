package kemudi.node.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.client.ApiException;
import kemudi.model.http.WebSocket;

/// Carries a remote command between a client on a WebSocket and a runtime on SPDY. Of the WebSocket
/// protocols only v5 can close standard input alone, which `kubectl cp` and `exec -i` need. A
/// runtime speaks v4 itself, but loses output to a slow client's pings: see [SpdyRelay].
final class CommandTranslator {
  static final String RUNTIME_PROTOCOL = "v4.channel.k8s.io";
  static final List<String> CLIENT_PROTOCOLS = List.of("v5.channel.k8s.io", RUNTIME_PROTOCOL);

  /// Starts a message whose second byte is the channel to close.
  private static final byte CLOSE = (byte) 255;

  private static final int MOST_RESULT_BYTES = 1 << 20;

  private final WebSocket client;
  private final SpdyClient runtime;
  private final List<Channel> channels;
  private final Set<Channel> inputs = EnumSet.noneOf(Channel.class);

  CommandTranslator(WebSocket client, SpdyClient runtime, Wanted wanted) {
    this.client = client;
    this.runtime = runtime;
    this.channels = Stream.of(Channel.values()).filter(wanted::has).toList();
    channels.stream().filter(Channel::comesFromClient).forEach(inputs::add);
  }

  /// Returns once the command has ended and the client has its result, or the client has left.
  void run() throws IOException, InterruptedException {
    for (Channel channel : channels) {
      runtime.open(channel.streamId(), channel.streamType());
    }
    // Some clients wait for a first message before they count the connection as open.
    Channel first =
        channels.stream().filter(each -> !each.comesFromClient()).findFirst().orElseThrow();
    send(first, ByteBuffer.allocate(0));
    client.listen(this::passInput, runtime::close);
    send(Channel.RESULT, ByteBuffer.wrap(passOutput()));
    client.finish();
  }

  /// As upstream does, drops what is for no open channel.
  private void passInput(byte[] message) throws IOException {
    boolean closes = message.length == 2 && message[0] == CLOSE;
    for (Channel channel : List.copyOf(inputs)) {
      if (closes && message[1] == channel.number()) {
        inputs.remove(channel);
        runtime.end(channel.streamId());
      } else if (message.length > 0 && message[0] == channel.number()) {
        runtime.send(channel.streamId(), message, 1);
      }
    }
  }

  /// Returns the result, which clients want in one message and after all output.
  private byte[] passOutput() throws IOException {
    ByteArrayOutputStream result = new ByteArrayOutputStream();
    for (var next = receive(); next.isPresent(); next = receive()) {
      int stream = next.get().streamId();
      ByteBuffer bytes = next.get().bytes();
      if (stream == Channel.STDOUT.streamId()) {
        send(Channel.STDOUT, bytes);
      } else if (stream == Channel.STDERR.streamId()) {
        send(Channel.STDERR, bytes);
      } else if (stream == Channel.RESULT.streamId() && result.size() < MOST_RESULT_BYTES) {
        byte[] part = new byte[bytes.remaining()];
        bytes.get(part);
        result.writeBytes(part);
      }
    }
    return result.size() > 0 ? result.toByteArray() : cutShort();
  }

  private Optional<SpdyClient.Piece> receive() {
    try {
      return runtime.receive();
    } catch (IOException _) {
      return Optional.empty(); // the missing result tells the client
    }
  }

  /// A client takes no result for a success.
  private static byte[] cutShort() {
    return ApiException.internal("the container runtime closed the stream before the command ended")
        .status()
        .json()
        .toString()
        .getBytes(UTF_8);
  }

  private void send(Channel channel, ByteBuffer bytes) throws IOException {
    byte[] message = new byte[1 + bytes.remaining()];
    message[0] = channel.number();
    bytes.get(message, 1, message.length - 1);
    client.send(message);
  }
}
