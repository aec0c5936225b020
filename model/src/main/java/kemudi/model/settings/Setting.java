package kemudi.model.settings;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.net.IpAddress;
import kemudi.model.net.PortRange;
import kemudi.model.value.NameRule;

/// One cluster setting. Every setting is a constant here and an item of [#ALL].
///
/// @param fallback its value until someone sets another, in the form that people type
/// @param parser throws [IllegalArgumentException], saying what it expects, for a wrong value
public record Setting<T>(
    String name, String fallback, String description, Function<String, T> parser) {
  public static final Setting<PortRange> NODE_PORT_RANGE =
      new Setting<>(
          "service-node-port-range",
          "30000-32767",
          "The ports that NodePort Services may use.",
          PortRange::parse);

  public static final Setting<Provider> POD_NETWORK =
      new Setting<>(
          "pod-network",
          "built-in",
          "Who gives pods their links and routes: built-in, or other for the CNI configuration in /etc/cni/net.d.",
          Provider::parse);

  public static final Setting<Provider> LOAD_BALANCER =
      new Setting<>(
          "load-balancer",
          "built-in",
          "Who serves LoadBalancer Services that name no class: built-in, on the nodes' addresses, or other.",
          Provider::parse);

  public static final Setting<Integer> LOST_NODE_SECONDS =
      new Setting<>(
          "lost-node-seconds",
          "3",
          "How long a node may leave its peers' probes unanswered before they stop sending to its pods; 0 for ever.",
          Setting::seconds);

  public static final Setting<List<StubDomain>> DNS_STUB_DOMAINS =
      new Setting<>(
          "dns-stub-domains",
          "",
          "Domains that have DNS servers of their own, as corp.example=10.0.0.53,lab=10.0.0.54:5353.",
          StubDomain::parseAll);

  public static final Setting<List<FixedHost>> DNS_HOSTS =
      new Setting<>(
          "dns-hosts",
          "",
          "Names that pods resolve to fixed addresses, as nas.home=192.168.1.9,db=10.0.0.5.",
          FixedHost::parseAll);

  public static final Setting<Optional<String>> PUBLIC_ADDRESS =
      new Setting<>(
          "public-address",
          "",
          "The server's name or address in front of NAT, for certificates, tokens, kubeconfigs and printed URLs.",
          Setting::host);

  public static final Setting<Provider> STORAGE =
      new Setting<>(
          "storage",
          "built-in",
          "Who provides the default StorageClass: built-in, as folders on the nodes, or other.",
          Provider::parse);

  public static final Setting<String> STORAGE_FOLDER =
      new Setting<>(
          "storage-folder",
          "",
          "Where nodes put new built-in volumes; if empty, under volumes in their data folder.",
          Setting::folder);

  public static final List<Setting<?>> ALL =
      List.of(
          PUBLIC_ADDRESS,
          NODE_PORT_RANGE,
          POD_NETWORK,
          LOAD_BALANCER,
          LOST_NODE_SECONDS,
          STORAGE,
          STORAGE_FOLDER,
          DNS_STUB_DOMAINS,
          DNS_HOSTS);

  private static Optional<String> host(String text) {
    String host = text.strip().toLowerCase(Locale.ROOT);
    boolean isName = NameRule.DNS_SUBDOMAIN.accepts(host) && !host.matches("(.*\\.)?[0-9]+");
    if (!host.isEmpty() && !isName && IpAddress.tryParseV4(host).isEmpty()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is neither a host name nor an IPv4 address");
    }
    return Optional.of(host).filter(given -> !given.isEmpty());
  }

  private static String folder(String text) {
    String path = text.strip();
    if (!path.isEmpty()
        && (!path.matches("/+[^/\\p{Cntrl}]\\P{Cntrl}*") || (path + "/").contains("/../"))) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not the full path of a folder, such as /mnt/volumes");
    }
    return path.replaceAll("/+$", "");
  }

  private static int seconds(String text) {
    if (!text.strip().matches("[0-9]{1,4}s?")) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a number of seconds from 0 to 9999");
    }
    return Integer.parseInt(text.strip().replace("s", ""));
  }

  public static Optional<Setting<?>> named(String name) {
    return ALL.stream().filter(setting -> setting.name().equals(name)).findFirst();
  }
}
