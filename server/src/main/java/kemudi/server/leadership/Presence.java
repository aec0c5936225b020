package kemudi.server.leadership;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import kemudi.model.api.coordination.Lease;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Shows that this server is alive by renewing a Lease, and tells which others are.
///
/// A server counts as gone once this one has renewed several times since that one last did. So a
/// time in which nobody could write, or in which this server was the one away, counts against no
/// one.
public final class Presence implements Component {
  static final String NAMESPACE = "kube-system";
  static final Duration BEAT = Duration.ofSeconds(2);

  private static final Logger LOG = LoggerFactory.getLogger(Presence.class);
  private static final String PREFIX = "kemudi-server-";
  private static final String ADDRESS = "kemudi/address";
  private static final int MISSED_BEATS = 4;

  /// With nobody to watch it, a server need hardly write.
  private static final Duration LONE_BEAT = Duration.ofMinutes(1);

  private static final Duration FAREWELL = Duration.ofSeconds(1);

  private final String name;
  private final Client client;
  private final Timers timers;
  private final Informer<Lease> leases;
  private final WorkQueue<String> queue;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  /// The revisions of this server's latest renewals, the oldest first.
  private volatile List<Long> beats = List.of();

  private volatile IpAddress address;
  private volatile IpAddress announced;
  private volatile Duration lastBeat = Duration.ZERO;
  private final AtomicInteger failures = new AtomicInteger();

  /// The client must pass no admission: a webhook whose pod is down must not stop what would mend
  /// it.
  public Presence(String name, IpAddress address, Client client, Timers timers) {
    this.name = name;
    this.address = address;
    this.announced = address;
    this.client = client;
    this.timers = timers;
    this.leases = new Informer<>(client, Lease.TYPE, Query.in(NAMESPACE));
    this.queue = new WorkQueue<>("presence", timers);
  }

  @Override
  public void start() {
    leases.start();
    leases.awaitSynced();
    beat();
    leases.onChange(
        _ -> {
          queue.add(name);
          listeners.forEach(Runnable::run);
        });
    queue.serve(1, _ -> beat());
  }

  String name() {
    return name;
  }

  /// The listener must not block. It also hears of any other Lease in `kube-system`.
  void onChange(Runnable listener) {
    listeners.add(listener);
  }

  Optional<Lease> find(ObjectKey key) {
    return leases.find(key);
  }

  void awaitSeen(Lease written) {
    leases.awaitSeen(written);
  }

  public void moveTo(IpAddress now) {
    if (!now.equals(address)) {
      address = now;
      queue.add(name);
    }
  }

  /// The servers that are alive, this one among them, by name.
  public SortedMap<String, IpAddress> live() {
    List<Long> own = beats;
    long since = own.size() < MISSED_BEATS ? 0 : own.getFirst();
    SortedMap<String, IpAddress> live = new TreeMap<>(Map.of(name, address));
    others()
        .filter(lease -> Long.parseLong(lease.resourceVersion()) > since)
        .forEach(
            lease ->
                IpAddress.tryParse(lease.annotations().getOrDefault(ADDRESS, ""))
                    .ifPresent(at -> live.put(lease.name().substring(PREFIX.length()), at)));
    return live;
  }

  /// Whether renewals have failed for longer than an election takes.
  boolean isCutOff() {
    return failures.get() > 1;
  }

  /// Deletes the Leases of those who are servers no more.
  void keepOnly(Set<String> servers) {
    others()
        .filter(lease -> !servers.contains(lease.name().substring(PREFIX.length())))
        .forEach(client::delete);
  }

  private Stream<Lease> others() {
    return leases.list().stream()
        .filter(lease -> lease.name().startsWith(PREFIX) && !lease.key().equals(key()));
  }

  private ObjectKey key() {
    return new ObjectKey(NAMESPACE, PREFIX + name);
  }

  private Next beat() {
    Duration every = others().findAny().isPresent() ? BEAT : LONE_BEAT;
    Duration left = lastBeat.plus(every).minus(timers.elapsed());
    if (left.isPositive() && !beats.isEmpty() && announced.equals(address)) {
      return Next.after(left);
    }
    try {
      renew();
      if (isCutOff()) {
        LOG.info("this server is in touch with a majority again");
      }
      failures.set(0);
    } catch (ApiException e) {
      if (failures.incrementAndGet() == 2) {
        LOG.warn("{}", e.getMessage());
      }
    }
    listeners.forEach(Runnable::run);
    return Next.after(failures.get() > 0 ? BEAT.dividedBy(4) : every);
  }

  private void renew() {
    IpAddress now = address;
    Optional<Lease> stored = client.find(Lease.TYPE, key());
    Lease lease =
        stored
            .orElseGet(() -> Lease.TYPE.named(key()))
            .editMetadata(metadata -> metadata.putInAnnotations(ADDRESS, now.toString()))
            .editSpec(spec -> spec.withHolderIdentity(name).withRenewTime(timers.instant()));
    Lease written = stored.isPresent() ? client.update(lease) : client.create(lease);
    leases.awaitSeen(written); // and with it, all that the others wrote before
    // Those who come back from an outage together each get the full count of beats.
    List<Long> earlier = failures.get() > 1 ? List.of() : beats;
    beats =
        Stream.concat(
                earlier.stream().skip(earlier.size() < MISSED_BEATS ? 0 : 1),
                Stream.of(Long.valueOf(written.resourceVersion())))
            .toList();
    announced = now;
    lastBeat = timers.elapsed();
  }

  /// Says farewell if that is quickly done, so that another server takes over at once.
  @Override
  public void close() {
    queue.close();
    leases.close();
    Thread farewell =
        Thread.startVirtualThread(
            () -> {
              try {
                client.delete(Lease.TYPE, key(), DeleteOptions.EMPTY);
              } catch (ApiException e) {
                LOG.debug("the others will notice by themselves", e);
              }
            });
    try {
      farewell.join(FAREWELL);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
