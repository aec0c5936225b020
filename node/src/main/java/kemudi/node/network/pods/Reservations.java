package kemudi.node.network.pods;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.node.network.kernel.RouteTable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Frees the addresses that `host-local` still reserves for sandboxes that are gone, as it does
/// when the runtime dies half way. Otherwise a node would run out of addresses with few pods.
public final class Reservations {
  private static final Logger LOG = LoggerFactory.getLogger(Reservations.class);

  /// A new sandbox has its reservation a moment before its route; this is ample for that moment.
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final Path folder;
  private final Timers timers;
  private Map<IpAddress, Duration> unusedSince = Map.of();

  public Reservations(Path folder, Timers timers) {
    this.folder = folder;
    this.timers = timers;
  }

  /// Frees what has had neither a route nor a pod at every call for some time.
  public void sweep(RouteTable routes, Supplier<List<PodLink>> pods) throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    Set<IpAddress> unused = new HashSet<>();
    try (Stream<Path> files = Files.list(folder)) {
      files.forEach(
          file -> IpAddress.tryParseV4(file.getFileName().toString()).ifPresent(unused::add));
    }
    routes.entries().stream()
        .filter(route -> route.target().size() == 1)
        .forEach(route -> unused.remove(route.target().network()));
    if (!unused.isEmpty()) {
      pods.get().forEach(link -> unused.remove(link.address()));
    }
    Duration now = timers.elapsed();
    Map<IpAddress, Duration> waiting = new HashMap<>();
    for (IpAddress address : unused) {
      Duration since = unusedSince.getOrDefault(address, now);
      if (now.minus(since).compareTo(GRACE) < 0) {
        waiting.put(address, since);
      } else {
        LOG.info("freed {}, which was reserved for a sandbox that is gone", address);
        Files.deleteIfExists(folder.resolve(address.toString()));
      }
    }
    unusedSince = waiting;
  }
}
