package kemudi.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.http.ServerWebSocket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.http.Futures;
import kemudi.server.api.Watching;

/// Carries a watch to its client, as lines of one long reply or as WebSocket messages.
final class WatchStream {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private WatchStream() {}

  /// Takes the events that are written to it, each followed by `endEvent`.
  private interface Sink {
    OutputStream out();

    void endEvent() throws IOException;
  }

  static void serve(Watching<?> watch, Presenter presenter, Exchange exchange)
      throws IOException, InterruptedException {
    Thread reader = Thread.currentThread();
    if (exchange.header("Upgrade").equalsIgnoreCase("websocket")) {
      ServerWebSocket socket = Futures.await(exchange.raw().toWebSocket(), PATIENCE);
      socket.handler(_ -> {}).exceptionHandler(_ -> {}).closeHandler(_ -> reader.interrupt());
      try {
        pump(watch, presenter, messages(socket));
      } finally {
        socket.close().onFailure(_ -> {});
      }
    } else {
      exchange.onDisconnect(reader::interrupt);
      pump(watch, presenter, lines(exchange.stream(200, Replies.JSON)));
    }
  }

  private static void pump(Watching<?> watch, Presenter presenter, Sink sink)
      throws IOException, InterruptedException {
    boolean first = true;
    try {
      for (List<Watching.Event> events = watch.next(); !events.isEmpty(); events = watch.next()) {
        for (Watching.Event event : events) {
          presenter.write(event, first, sink.out());
          sink.endEvent();
          first = false;
        }
        sink.out().flush();
      }
    } catch (ApiException e) {
      sink.out()
          .write(("{\"type\":\"ERROR\",\"object\":" + e.status().json() + "}\n").getBytes(UTF_8));
      sink.endEvent();
    }
  }

  private static Sink lines(OutputStream reply) {
    return new Sink() {
      @Override
      public OutputStream out() {
        return reply;
      }

      @Override
      public void endEvent() {}
    };
  }

  private static Sink messages(ServerWebSocket socket) {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    return new Sink() {
      @Override
      public OutputStream out() {
        return message;
      }

      @Override
      public void endEvent() throws IOException {
        Futures.await(socket.writeTextMessage(message.toString(UTF_8)), PATIENCE);
        message.reset();
      }
    };
  }
}
