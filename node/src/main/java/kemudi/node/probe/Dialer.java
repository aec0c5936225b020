package kemudi.node.probe;

import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.net.ConnectException;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.HeadProbe;
import kemudi.model.probe.LookupProbe;
import kemudi.model.probe.Outcome;
import kemudi.node.network.dns.Inquiry;

/// Makes real calls from one standpoint.
public record Dialer(Standpoint from) {
  private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] (\\d{3})");
  private static final int STATUS_LENGTH = "HTTP/1.1 200".length();
  private static final int LOOKUP_TRIES = 2;
  private static final int LARGEST_DATAGRAM = 4096;

  public Outcome connect(ConnectProbe probe) throws IOException, InterruptedException {
    return connect(IpAddress.ANY, probe);
  }

  Outcome connect(IpAddress source, ConnectProbe probe) throws IOException, InterruptedException {
    try (SocketChannel channel = from.open(SocketChannel::open)) {
      try {
        if (!source.equals(IpAddress.ANY)) {
          channel.bind(new InetSocketAddress(source.inet(), 0));
        }
        channel
            .socket()
            .connect(
                new InetSocketAddress(probe.address().inet(), probe.port()),
                millis(ConnectProbe.PATIENCE));
        return Outcome.ANSWERED;
      } catch (IOException e) {
        return outcomeOf(e);
      }
    }
  }

  /// The status of the reply, or 0.
  public int head(HeadProbe probe) throws IOException, InterruptedException {
    try (SocketChannel channel = from.open(SocketChannel::open)) {
      FutureTask<Integer> exchange = new FutureTask<>(() -> head(channel.socket(), probe));
      Thread.startVirtualThread(exchange);
      return exchange.get(millis(HeadProbe.PATIENCE), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException _) {
      return 0;
    }
  }

  private static int head(Socket plain, HeadProbe probe)
      throws IOException, GeneralSecurityException {
    plain.connect(new InetSocketAddress(probe.address().inet(), probe.port()));
    Socket socket = plain;
    if (probe.tls()) {
      // Nothing secret is sent, and only the status is read. Certificates are judged elsewhere.
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
      socket = tls.getSocketFactory().createSocket(plain, probe.host(), probe.port(), true);
    }
    String request =
        "HEAD "
            + probe.path()
            + " HTTP/1.1\r\nHost: "
            + probe.host()
            + "\r\nUser-Agent: kemudi-doctor\r\nConnection: close\r\n\r\n";
    socket.getOutputStream().write(request.getBytes(StandardCharsets.ISO_8859_1));
    Matcher status =
        STATUS.matcher(
            new String(
                socket.getInputStream().readNBytes(STATUS_LENGTH), StandardCharsets.ISO_8859_1));
    return status.matches() ? Integer.parseInt(status.group(1)) : 0;
  }

  public LookupProbe.Reply lookUp(LookupProbe probe) throws IOException, InterruptedException {
    try (DatagramChannel channel = from.open(DatagramChannel::open)) {
      Inquiry inquiry = new Inquiry(probe.host(), ThreadLocalRandom.current().nextInt(1 << 16));
      try {
        channel.connect(new InetSocketAddress(probe.server().inet(), probe.port()));
        channel.socket().setSoTimeout(millis(LookupProbe.PATIENCE.dividedBy(LOOKUP_TRIES)));
        for (int tries = 0; tries < LOOKUP_TRIES; tries++) {
          channel.write(ByteBuffer.wrap(inquiry.query()));
          Optional<LookupProbe.Reply> reply = receive(channel).flatMap(inquiry::read);
          if (reply.isPresent()) {
            return reply.get();
          }
        }
        return LookupProbe.Reply.none(Outcome.SILENT);
      } catch (IOException e) {
        return LookupProbe.Reply.none(outcomeOf(e));
      }
    }
  }

  private static Optional<byte[]> receive(DatagramChannel channel) throws IOException {
    DatagramPacket packet = new DatagramPacket(new byte[LARGEST_DATAGRAM], LARGEST_DATAGRAM);
    try {
      channel.socket().receive(packet);
      return Optional.of(Arrays.copyOf(packet.getData(), packet.getLength()));
    } catch (SocketTimeoutException _) {
      return Optional.empty();
    }
  }

  /// Java has no type for EPERM, so that is told by its message.
  private static Outcome outcomeOf(IOException failure) {
    return switch (failure) {
      case SocketTimeoutException _ -> Outcome.SILENT;
      case ConnectException _, PortUnreachableException _ -> Outcome.REFUSED;
      default ->
          String.valueOf(failure.getMessage()).contains("not permitted")
              ? Outcome.FORBIDDEN
              : Outcome.UNREACHABLE;
    };
  }

  private static int millis(Duration duration) {
    return (int) duration.toMillis();
  }
}
