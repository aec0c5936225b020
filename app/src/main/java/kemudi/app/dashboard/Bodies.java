package kemudi.app.dashboard;

import java.io.IOException;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;

/// Reads the bodies of the dashboard's own calls.
final class Bodies {
  /// As the API's own limit.
  static final int LONGEST = 3 << 20;

  private Bodies() {}

  static byte[] bytes(Exchange exchange) throws IOException {
    return bytes(exchange, LONGEST);
  }

  static JsonObject object(Exchange exchange, int limit) throws IOException {
    return JsonReader.readObject(bytes(exchange, limit));
  }

  private static byte[] bytes(Exchange exchange, int limit) throws IOException {
    return exchange.body(limit).orElseThrow(() -> ApiException.tooLarge("limit is " + limit));
  }
}
