package kemudi.node.network.dns;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.context.NodeContext;
import kemudi.node.network.services.ServiceCatalog;

/// This node's DNS server and its block in `/etc/hosts`, both kept current with the Services.
public final class NodeDns implements Component {
  /// The file is written whole, so a burst of changes shares one write.
  private static final Duration HOSTS_DELAY = Duration.ofMillis(100);

  private final NodeContext context;
  private final ServiceCatalog catalog;
  private final Informer<ConfigMap> settings;
  private final Predicate<IpAddress> isNode;
  private final Zone zone;
  private final Forwarder forwarder;
  private final HostsFile hosts = new HostsFile(HostsFile.SYSTEM);
  private final WorkQueue<Path> hostsQueue;
  private final Map<ObjectKey, List<String>> hostLines = new TreeMap<>();
  private final Lifecycle parts = new Lifecycle();
  private volatile boolean listening;

  public NodeDns(
      NodeContext context,
      ServiceCatalog catalog,
      Informer<ConfigMap> settings,
      Predicate<IpAddress> isNode) {
    this.context = context;
    this.catalog = catalog;
    this.settings = settings;
    this.isNode = isNode;
    zone = new Zone(context.network());
    Upstreams upstreams =
        new Upstreams(
            Path.of("/etc/resolv.conf"),
            context.network().services(),
            () -> Settings.current(settings).get(Setting.DNS_STUB_DOMAINS));
    forwarder = parts.own(new Forwarder(upstreams::of, context.timers()));
    hostsQueue = parts.own(new WorkQueue<>("hosts file", context.timers()));
  }

  /// Fills the zone, for [#heal] to serve. Call it only once the Services are known: until the port
  /// is bound, queries wait or go to a peer, whereas an empty zone would deny names that exist.
  @Override
  public void start() {
    catalog.onChange(this::update);
    settings.onChange(
        _ -> {
          zone.put(
              Setting.DNS_HOSTS,
              Settings.current(settings).get(Setting.DNS_HOSTS).stream()
                  .map(host -> DnsRecord.address(host.name(), host.address()))
                  .distinct()
                  .toList());
          forwarder.forget();
        });
    hostsQueue.add(HostsFile.SYSTEM);
    hostsQueue.serve(1, _ -> writeHosts());
  }

  private void listen() {
    try {
      parts.own(
          new DnsListener(
              new InetSocketAddress(context.address().inet(), Ports.DNS),
              new Resolver(zone, forwarder),
              this::isWelcome));
      listening = true;
    } catch (IOException e) {
      throw new Problem(
          "port-in-use",
          "DNS cannot listen on " + context.address() + ":" + Ports.DNS + ": " + e.getMessage(),
          "Stop the program that holds the port.",
          e);
    }
  }

  /// Has the block written again if someone has rewritten the file, and binds the port if that has
  /// not succeeded yet.
  public void heal() {
    if (hosts.wasDisturbed()) {
      hostsQueue.add(HostsFile.SYSTEM);
    }
    if (!listening) {
      listen();
    }
  }

  /// The rules say the same, but they can be flushed.
  private boolean isWelcome(InetAddress client) {
    IpAddress address = IpAddress.of(client);
    return context.network().pods().contains(address)
        || address.equals(context.address())
        || isNode.test(address);
  }

  private synchronized void update(ObjectKey key) {
    String domain = context.network().domain();
    List<DnsRecord> records =
        catalog
            .services()
            .find(key)
            .map(service -> ServiceRecords.of(service, catalog.slicesOf(key), domain))
            .orElse(List.of());
    zone.put(key, records);

    String name = ServiceRecords.nameOf(key, domain);
    List<String> lines =
        records.stream()
            .filter(record -> record.type() == DnsRecord.A && record.name().equals(name))
            .map(
                record ->
                    IpAddress.ofV4(record.data().getInt(0))
                        + "\t"
                        + name
                        + " "
                        + key.name()
                        + "."
                        + key.namespace()
                        + ".svc")
            .sorted()
            .toList();
    if (!lines.equals(
        requireNonNullElse(
            lines.isEmpty() ? hostLines.remove(key) : hostLines.put(key, lines), List.of()))) {
      hostsQueue.addAfter(HostsFile.SYSTEM, HOSTS_DELAY);
    }
  }

  private synchronized List<String> allHostLines() {
    return hostLines.values().stream().flatMap(List::stream).toList();
  }

  private Next writeHosts() {
    try {
      hosts.write(allHostLines());
      return Next.DONE;
    } catch (IOException e) {
      throw new Problem(
          "hosts-file",
          "This machine cannot resolve Service names, because "
              + HostsFile.SYSTEM
              + " cannot be written: "
              + e.getMessage(),
          "Make it writable.",
          e);
    }
  }

  @Override
  public void close() {
    parts.close();
  }
}
