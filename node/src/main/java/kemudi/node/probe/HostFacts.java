package kemudi.node.probe;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.model.probe.HostProbe;
import kemudi.model.probe.HostProbe.Certificate;
import kemudi.model.probe.HostProbe.Disk;
import kemudi.model.probe.HostProbe.Overlap;
import kemudi.node.network.peers.Route;
import kemudi.node.runtime.Containerd;

/// Reads what a [HostProbe] asks for, in the daemon or without it.
public final class HostFacts {
  /// The links of our pod network, and of those that can take its place.
  private static final Pattern POD_LINK =
      Pattern.compile(
          "lo|(veth|kemudi|cni|flannel|cali|tunl|vxlan\\.calico|cilium|lxc|weave|kube-).*");

  /// Anything wider is a way out, such as the two halves of the Internet that a VPN claims.
  private static final int WIDEST_NETWORK = 8;

  private HostFacts() {}

  public static HostProbe.Facts read(
      Layout layout, ClusterNetwork network, List<Certificate> certificates, Instant now) {
    List<JsonObject> routes =
        Program.find("ip").isEmpty()
            ? List.of()
            : JsonReader.readObject(
                    "{\"routes\":"
                        + Program.of("ip", "-4", "-json", "route", "show", "table", "all").output()
                        + "}")
                .array("routes")
                .objects();
    return new HostProbe.Facts(
        now,
        Stream.of(layout.data(), new Containerd(layout).root(), layout.logs(), layout.run())
            .filter(Files::isDirectory)
            .map(
                folder ->
                    new Disk(
                        folder.toString(),
                        folder.toFile().getUsableSpace(),
                        folder.toFile().getTotalSpace(),
                        Files.isWritable(folder)))
            .toList(),
        overlaps(routes, network),
        certificates,
        tracking("count"),
        tracking("max"));
  }

  public static List<Certificate> certificates(Identity node) {
    return List.of(
        dated("the node's certificate", node.certificate()), authority(node.authority()));
  }

  public static Certificate authority(String pem) {
    return dated("the cluster's authority", pem);
  }

  private static Certificate dated(String what, String pem) {
    X509Certificate parsed = Pem.certificate(pem);
    return new Certificate(
        what, parsed.getNotBefore().toInstant(), parsed.getNotAfter().toInstant());
  }

  /// Takes the routes as `ip -json` lists them.
  static List<Overlap> overlaps(List<JsonObject> routes, ClusterNetwork network) {
    List<Overlap> found = new ArrayList<>();
    for (JsonObject route : routes) {
      String text = route.string("dst");
      Cidr target = Cidr.tryParse(text.contains("/") ? text : text + "/32").orElse(null);
      if (target == null || target.prefix() < WIDEST_NETWORK || !isForeign(route)) {
        continue;
      }
      if (target.overlaps(network.pods()) && !isOfAnotherPodNetwork(route, target, network)) {
        found.add(new Overlap("pod", network.pods(), target, route.string("dev")));
      }
      if (target.overlaps(network.services())) {
        found.add(new Overlap("Service", network.services(), target, route.string("dev")));
      }
    }
    return found.stream().distinct().toList();
  }

  /// Only unicast routes, which have no type, lead to other machines.
  private static boolean isForeign(JsonObject route) {
    return !route.has("type")
        && !route.string("protocol").equals(Route.PROTOCOL)
        && !POD_LINK.matcher(route.string("dev")).matches();
  }

  /// A plugin that routes without a tunnel sends each node's share by way of that node.
  private static boolean isOfAnotherPodNetwork(
      JsonObject route, Cidr target, ClusterNetwork network) {
    return !network.pods().equals(target)
        && route.has("gateway")
        && target.prefix() >= ClusterNetwork.NODE_PREFIX
        && !route.has("table");
  }

  private static long tracking(String figure) {
    // Not readString: a sysctl answers only its first read.
    try (BufferedReader in =
        Files.newBufferedReader(Path.of("/proc/sys/net/netfilter/nf_conntrack_" + figure))) {
      return Long.parseLong(String.valueOf(in.readLine()).strip());
    } catch (IOException | NumberFormatException _) {
      return 0; // the module is not loaded
    }
  }
}
