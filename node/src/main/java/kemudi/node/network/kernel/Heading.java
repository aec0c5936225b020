package kemudi.node.network.kernel;

import kemudi.model.host.Program;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.net.IpAddress;

/// Where the kernel would send a packet, with every routing table and rule heeded.
///
/// @param link "" if it has no route
/// @param gateway "" if it needs none
public record Heading(String link, String gateway, boolean local) {
  public static Heading to(IpAddress address) {
    Program.Result result = Program.of("ip", "-json", "route", "get", address.toString()).run();
    JsonObject route =
        result.succeeded()
                && JsonReader.read(result.output()) instanceof JsonArray routes
                && !routes.isEmpty()
            ? routes.objects().getFirst()
            : JsonObject.EMPTY;
    return new Heading(
        route.string("dev"), route.string("gateway"), route.string("type").equals("local"));
  }

  @Override
  public String toString() {
    return link.isEmpty()
        ? "no route"
        : (gateway.isEmpty() ? "" : "via " + gateway + " ") + "dev " + link;
  }
}
