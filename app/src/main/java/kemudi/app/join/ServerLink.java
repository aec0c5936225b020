package kemudi.app.join;

import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.RemoteClient;
import kemudi.model.client.Watch;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A worker's [Client], which follows the server to a new address, moves to another when it is
/// lost, and keeps the node's certificates fresh and true.
public final class ServerLink implements Client, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ServerLink.class);
  private static final Duration CHECK_EVERY = Duration.ofSeconds(10);

  /// How long a server may be silent when there are others to turn to.
  private static final Duration HASTE = Duration.ofSeconds(2);

  private final Machine machine;
  private final Vertx vertx;
  private final Timers timers;
  private final AtomicReference<@Nullable IpAddress> caller = new AtomicReference<>();
  private volatile Membership membership;
  private volatile RemoteClient client;
  private volatile Optional<Problem> trouble = Optional.empty();
  private volatile @Nullable ServerDoor door;
  private Duration nextCheck = Duration.ZERO;
  private boolean severalServers;

  public ServerLink(Machine machine, Vertx vertx, Timers timers) {
    this.machine = machine;
    this.vertx = vertx;
    this.timers = timers;
    this.membership = Membership.read(machine.layout());
    this.client = connect(membership);
  }

  /// Where the server is now, and what this node shows it.
  public Membership membership() {
    return membership;
  }

  /// The address from which this machine reaches the server, unless one was chosen.
  public IpAddress address() {
    Membership now = membership;
    return machine
        .nodeIp()
        .or(() -> HostNetwork.addressToward(now.hosts().getFirst()))
        .orElse(now.grant().address());
  }

  /// What went wrong at the last contact.
  public Optional<Problem> trouble() {
    return trouble;
  }

  /// Notes where a server has called from, to look for it there if it is not where it was.
  public void calledFrom(IpAddress address) {
    caller.set(address);
  }

  /// Calls the server if there is a reason to, or it has been a while.
  public synchronized void tend() {
    if (caller.get() != null
        || severalServers
        || trouble.isPresent()
        || needsRenewal(membership)
        || timers.elapsed().compareTo(nextCheck) >= 0) {
      contact();
    }
  }

  /// Calls the server now. A failure is kept as [#trouble].
  public synchronized void contact() {
    boolean due = timers.elapsed().compareTo(nextCheck) >= 0;
    if (due) {
      nextCheck = timers.elapsed().plus(CHECK_EVERY);
    }
    try {
      IpAddress from = caller.getAndSet(null);
      if (!address().equals(membership.grant().address())) {
        closeDoor(); // its connection is from the old address
      }
      boolean wasLost =
          trouble.filter(problem -> problem.code().equals(ServerDoor.UNREACHABLE)).isPresent();
      ServerDoor open = openDoor(from);
      if (!open.host().equals(membership.hosts().getFirst())) {
        LOG.info("this node moves to the server at {}", open.host());
      }
      // After an outage the old connection may sit in TCP's back-off for minutes.
      adopt(membership.preferring(List.of(open.host())), wasLost);
      if (needsRenewal(membership)) {
        adopt(membership.renewed(open, address()), false);
        LOG.info("this node has new certificates, for {}", membership.grant().address());
      }
      trouble.ifPresent(_ -> LOG.info("the server answers at {}", membership.server()));
      trouble = Optional.empty();
      if (due) {
        learnServers();
      }
    } catch (Problem e) {
      if (trouble.filter(old -> old.code().equals(e.code())).isEmpty()) {
        LOG.warn("{}", e.getMessage());
      }
      trouble = Optional.of(e);
    }
  }

  private void learnServers() {
    RemoteClient asked = client;
    // Not on this thread, which must stay free to notice that the server has gone.
    Thread.startVirtualThread(
        () -> {
          try {
            adoptServers(
                asked
                    .get(EndpointSlice.TYPE, new ObjectKey("default", "kubernetes"))
                    .endpoints()
                    .stream()
                    .flatMap(server -> server.addresses().stream())
                    .toList());
          } catch (ApiException e) {
            LOG.debug("the servers are asked for again soon", e);
          }
        });
  }

  private synchronized void adoptServers(List<String> servers) {
    severalServers = servers.size() > 1;
    Membership next = membership.knowing(servers);
    if (severalServers && !next.equals(membership)) {
      membership = next;
      next.save(machine.layout());
    }
  }

  private boolean needsRenewal(Membership held) {
    return held.client().isDue(timers.instant()) || !address().equals(held.grant().address());
  }

  private ServerDoor openDoor(@Nullable IpAddress from) {
    ServerDoor known = door;
    if (known != null) {
      try {
        if (severalServers) {
          known.greet(HASTE);
        } else {
          known.greet();
        }
        return known;
      } catch (Problem _) {
        closeDoor();
      }
    }
    List<String> hosts =
        Stream.concat(membership.hosts().stream(), Stream.ofNullable(from).map(IpAddress::toString))
            .distinct()
            .toList();
    ServerDoor found =
        ServerDoor.find(vertx, hosts, membership.port(), membership.authorityHash(), timers);
    door = found;
    return found;
  }

  private void adopt(Membership next, boolean reconnect) {
    boolean changed = !next.equals(membership);
    if (changed || reconnect) {
      membership = next;
      RemoteClient old = client;
      client = connect(next);
      Thread.startVirtualThread(
          old::close); // its watches end, and their informers resume on the new one
    }
    if (changed) {
      next.save(machine.layout());
    }
  }

  private RemoteClient connect(Membership with) {
    return new RemoteClient(vertx, with.server(), with.client(), "kubelet");
  }

  private void closeDoor() {
    ServerDoor open = door;
    door = null;
    if (open != null) {
      Thread.startVirtualThread(open::close); // a silent server makes that take seconds
    }
  }

  @Override
  public JsonObject send(Call call) {
    return client.send(call);
  }

  @Override
  public Watch watch(Call call) {
    return client.watch(call);
  }

  @Override
  public void close() {
    closeDoor();
    client.close();
  }
}
