package kemudi.server.leadership;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import kemudi.model.api.coordination.Lease;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs the leader's work on one server at a time.
///
/// A Lease names the leader. It is written only when the lead changes hands, so its revision is the
/// leader's term, by which the work's commits are guarded. Whether the leader lives is for
/// [Presence] to say.
public final class Election implements Component {
  public static final ObjectKey LEASE =
      new ObjectKey(Presence.NAMESPACE, "kube-controller-manager");

  private static final Logger LOG = LoggerFactory.getLogger(Election.class);

  /// What a leader does, for one term.
  public interface Work extends Component {
    /// Hears which servers are alive, whenever that changes.
    void serversAre(List<IpAddress> live);
  }

  /// Makes the work, whose every write must be guarded by this Lease.
  @FunctionalInterface
  public interface Office {
    Work open(Lease lease, List<IpAddress> live);
  }

  private record Term(String revision, Work work) {}

  private final Presence presence;
  private final Client client;
  private final Timers timers;
  private final Office office;
  private final WorkQueue<ObjectKey> queue;
  private volatile @Nullable Term term;
  private List<IpAddress> told = List.of();

  public Election(Presence presence, Client client, Timers timers, Office office) {
    this.presence = presence;
    this.client = client;
    this.timers = timers;
    this.office = office;
    this.queue = new WorkQueue<>("election", timers);
  }

  /// If nobody else leads, returns with the work running.
  @Override
  public void start() {
    presence.onChange(() -> queue.add(LEASE));
    reconcile();
    queue.serve(
        1,
        _ -> {
          reconcile();
          return Next.DONE;
        });
  }

  private void reconcile() {
    Optional<Lease> lease = presence.find(LEASE);
    SortedMap<String, IpAddress> servers = presence.live();
    List<IpAddress> live = List.copyOf(servers.values());
    Term held = term;
    if (held != null
        && !presence.isCutOff()
        && lease.map(Lease::resourceVersion).equals(Optional.of(held.revision()))) {
      if (!live.equals(told)) {
        held.work().serversAre(live);
        told = live;
      }
      return;
    }
    stepDown();
    String holder = lease.map(found -> found.spec().holderIdentity()).orElse("");
    if (!presence.isCutOff() && (holder.equals(presence.name()) || !servers.containsKey(holder))) {
      acquire(lease).ifPresent(won -> lead(won, live));
    }
  }

  private Optional<Lease> acquire(Optional<Lease> stored) {
    Lease wanted =
        stored
            .orElseGet(() -> Lease.TYPE.named(LEASE))
            .editSpec(
                spec ->
                    spec.withHolderIdentity(presence.name())
                        .withAcquireTime(timers.instant())
                        .withLeaseTransitions(requireNonNullElse(spec.leaseTransitions(), -1) + 1));
    try {
      Lease won = stored.isPresent() ? client.update(wanted) : client.create(wanted);
      presence.awaitSeen(won);
      return Optional.of(won);
    } catch (ApiException e) {
      LOG.debug("another server was first, or the next beat will bring another try", e);
      return Optional.empty();
    }
  }

  private void lead(Lease won, List<IpAddress> live) {
    LOG.info("this server leads");
    Work work = office.open(won, live);
    term = new Term(won.resourceVersion(), work);
    told = live;
    try {
      work.start();
    } catch (RuntimeException e) {
      stepDown();
      throw e;
    }
  }

  private void stepDown() {
    Term held = term;
    term = null;
    if (held != null) {
      held.work().close();
      LOG.info("this server no longer leads");
    }
  }

  @Override
  public void close() {
    queue.close();
    stepDown();
  }
}
