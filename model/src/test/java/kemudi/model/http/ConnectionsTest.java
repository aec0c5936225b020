package kemudi.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConnectionsTest {
  private static final Duration LONG = Duration.ofHours(1);
  private static final Duration SHORT = Duration.ofMillis(500);

  @AutoClose private final Lifecycle parts = new Lifecycle();
  private final EventLoops loops = parts.own(new EventLoops());
  private final CountDownLatch release = new CountDownLatch(1);
  private int port;

  /// It sends `a` at once, and for `/held` ends its reply only on `release`.
  private void serve(Connections.Limits limits) {
    HttpListener.Handler handler =
        exchange -> {
          OutputStream body = exchange.stream(200, "text/plain");
          body.write('a');
          body.flush();
          if (exchange.path().equals("/held")) {
            release.await();
            body.write('z');
          }
        };
    port =
        parts
            .start(
                new HttpListener(
                    "test",
                    loops.vertx(),
                    HttpListener.plain(IpAddress.LOOPBACK, 0),
                    handler,
                    limits))
            .port();
  }

  private Socket connect(String from, String text) throws IOException {
    Socket socket =
        parts.own(
            new Socket(InetAddress.ofLiteral("127.0.0.1"), port, InetAddress.ofLiteral(from), 0));
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  private static String get(String path) {
    return "GET " + path + " HTTP/1.1\r\nHost: x\r\n\r\n";
  }

  /// Whether this text comes before the connection is closed.
  private static boolean hears(Socket socket, String text) throws IOException {
    StringBuilder heard = new StringBuilder();
    try {
      while (heard.indexOf(text) < 0) {
        int next = socket.getInputStream().read();
        if (next < 0) {
          return false;
        }
        heard.append((char) next);
      }
      return true;
    } catch (SocketException _) {
      return false;
    }
  }

  @Test
  void unfinishedHeadersLoseTheConnectionAndALongReplyDoesNot() throws IOException {
    serve(new Connections.Limits(10, 10, Duration.ofSeconds(3), SHORT));
    Socket held = connect("127.0.0.1", get("/held"));
    assertThat(hears(held, "\na\r")).isTrue();
    assertThat(hears(connect("127.0.0.1", "GET / HTTP/1.1\r\nHost"), "200")).isFalse();

    release.countDown();
    assertThat(hears(held, "\nz\r")).isTrue();
    assertThat(hears(held, "anything more")).isFalse();
  }

  @Test
  void oneAddressCannotTakeEveryPlace() throws IOException {
    serve(new Connections.Limits(10, 1, LONG, LONG));
    assertThat(hears(connect("127.0.0.2", get("/held")), "200")).isTrue();
    assertThat(hears(connect("127.0.0.2", ""), "200")).isFalse();
    assertThat(hears(connect("127.0.0.3", get("/")), "200")).isTrue();
  }

  @Test
  void anIdleConnectionMakesRoom() throws IOException {
    serve(new Connections.Limits(2, 2, LONG, LONG));
    Socket busy = connect("127.0.0.2", get("/held"));
    assertThat(hears(busy, "200")).isTrue();
    Socket idle = connect("127.0.0.3", get("/"));
    assertThat(hears(idle, "\n0\r\n")).isTrue();

    await().ignoreExceptions().until(() -> hears(connect("127.0.0.4", get("/held")), "200"));
    assertThat(hears(idle, "anything more")).isFalse();
    release.countDown();
    assertThat(hears(busy, "\nz\r")).isTrue();
  }
}
