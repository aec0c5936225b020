package kemudi.model.probe;

import java.time.Duration;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;

/// Has a pod or a node open a TCP connection, and close it again with nothing sent.
public record ConnectProbe(IpAddress address, int port) implements Probe<Outcome> {
  public static final String CONNECT = "connect";

  /// Long enough for the kernel to send a lost first packet again.
  public static final Duration PATIENCE = Duration.ofMillis(1500);

  public static ConnectProbe of(JsonObject arguments) {
    return new ConnectProbe(
        Arguments.address(arguments, "address"), Arguments.port(arguments, "port"));
  }

  public static JsonObject answer(Outcome outcome) {
    return JsonObject.of("outcome", outcome.name());
  }

  @Override
  public String name() {
    return CONNECT;
  }

  @Override
  public JsonObject arguments() {
    return JsonObject.of("address", address.toString()).with("port", port);
  }

  @Override
  public Duration patience() {
    return PATIENCE;
  }

  @Override
  public Outcome read(JsonObject answer) {
    return Outcome.valueOf(answer.string("outcome"));
  }
}
