package kemudi.model.probe;

import java.util.List;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// Asks what a pod listens on.
public record SocketsProbe() implements Probe<List<Dock>> {
  public static final String SOCKETS = "sockets";

  public static JsonObject answer(List<Dock> sockets) {
    return JsonObject.of("sockets", JsonArray.from(sockets, Dock::json));
  }

  @Override
  public String name() {
    return SOCKETS;
  }

  @Override
  public List<Dock> read(JsonObject answer) {
    return Dock.all(answer.array("sockets"));
  }
}
