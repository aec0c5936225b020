package kemudi.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import kemudi.model.http.Exchange;
import kemudi.model.json.Json;
import kemudi.model.json.JsonWriter;

/// Sends small replies.
public final class Replies {
  public static final String JSON = "application/json";

  private Replies() {}

  public static void json(Exchange exchange, int code, Json body) {
    json(exchange, code, JSON, body);
  }

  public static void json(Exchange exchange, int code, String contentType, Json body) {
    exchange.send(code, contentType, JsonWriter.line(body));
  }

  public static void text(Exchange exchange, int code, String body) {
    exchange.send(code, "text/plain; charset=utf-8", body.getBytes(UTF_8));
  }
}
