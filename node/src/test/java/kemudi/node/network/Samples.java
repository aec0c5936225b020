package kemudi.node.network;

import java.util.List;
import java.util.stream.Stream;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.net.IpAddress;
import kemudi.node.network.nat.Backend;
import kemudi.node.network.nft.Item;
import kemudi.node.network.nft.Ruleset;

/// Objects for the network's tests, written as people write them.
public final class Samples {
  private Samples() {}

  public static JsonObject yaml(String text) {
    return YamlReader.readObject(text);
  }

  /// Service `default/web` with these fields of its spec.
  public static Service service(String spec) {
    return Service.TYPE.view(
        yaml("{metadata: {name: web, namespace: default}, spec: {" + spec + "}}"));
  }

  public static EndpointSlice slice(String ports, String... endpoints) {
    return EndpointSlice.TYPE.view(
        yaml(
            "{addressType: IPv4, ports: ["
                + ports
                + "], endpoints: ["
                + String.join(",", endpoints)
                + "]}"));
  }

  public static Backend backend(String address, int port, boolean local) {
    return new Backend(IpAddress.parse(address), port, local);
  }

  /// The rules of one chain, or none if there is no such chain.
  public static List<String> chain(Ruleset rules, String name) {
    return rules.items().stream()
        .flatMap(
            item ->
                item instanceof Item.Chain chain && chain.name().equals(name)
                    ? chain.rules().stream()
                    : Stream.empty())
        .toList();
  }

  /// Each element as `lookup key value`.
  public static List<String> elements(Ruleset rules) {
    return rules.items().stream()
        .flatMap(
            item ->
                item instanceof Item.Element(var lookup, var key, var value)
                    ? Stream.of((lookup + " " + key + " " + value).strip())
                    : Stream.empty())
        .toList();
  }
}
