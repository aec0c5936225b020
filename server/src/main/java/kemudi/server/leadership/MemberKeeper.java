package kemudi.server.leadership;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.server.context.ServerContext;
import kemudi.server.etcd.EtcdFailure;
import kemudi.server.etcd.Members;
import kemudi.server.etcd.Members.Member;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The leader's care of etcd's members. It gives a learner its vote once it has caught up, drops
/// one that never starts, and removes the member of a server whose Node is deleted. A finalizer
/// keeps that Node until then.
public final class MemberKeeper implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(MemberKeeper.class);
  private static final String FINALIZER = "kemudi.io/server";

  /// etcd has no watch of its members.
  private static final Duration LOOK_EVERY = Duration.ofSeconds(2);

  private static final Duration WHILE_LEARNING = Duration.ofMillis(250);
  private static final Duration TO_START = Duration.ofMinutes(2);

  private final Members members;
  private final Presence presence;
  private final Client client;
  private final Timers timers;
  private final Informer<Node> nodes;
  private final EventRecorder events;
  private final WorkQueue<String> queue;
  private final Map<Long, Duration> learningSince = new HashMap<>();

  public MemberKeeper(ServerContext context, Members members, Presence presence) {
    this.members = members;
    this.presence = presence;
    this.client = context.client();
    this.timers = context.timers();
    this.nodes = context.informers().of(Node.TYPE);
    this.events = new EventRecorder(client, timers, "member-keeper", "");
    this.queue = new WorkQueue<>("members of etcd", timers);
  }

  @Override
  public void start() {
    nodes.onChange(_ -> queue.add("members"));
    queue.add("members");
    queue.serve(
        1,
        _ -> {
          try {
            return reconcile();
          } catch (EtcdFailure | ApiException e) {
            LOG.debug("the members are looked at again soon", e);
            return Next.after(LOOK_EVERY);
          }
        });
  }

  private Next reconcile() {
    List<Member> all = members.list();
    List<Member> learners = all.stream().filter(Member::learner).toList();
    learners.forEach(this::tend);
    Map<String, Member> voters = new HashMap<>();
    all.stream()
        .filter(member -> !member.learner())
        .forEach(member -> voters.put(member.name(), member));
    for (Node node : nodes.list()) {
      Member member = voters.size() > 1 ? voters.get(node.name()) : null;
      if (member == null) {
        setFinalizer(node, false);
      } else if (!node.isDeleting()) {
        setFinalizer(node, true);
      } else if (remove(member, node)) {
        return Next.after(Duration.ZERO);
      }
    }
    presence.keepOnly(all.stream().map(Member::name).collect(Collectors.toSet()));
    return Next.after(learners.isEmpty() ? LOOK_EVERY : WHILE_LEARNING);
  }

  /// A learner has a name only once it has both heard from the others and been heard.
  private void tend(Member learner) {
    Duration since = learningSince.computeIfAbsent(learner.id(), _ -> timers.elapsed());
    if (!learner.name().isEmpty() && members.promote(learner)) {
      LOG.info("server {} has its vote", learner.name());
    } else if (learner.name().isEmpty() && timers.elapsed().minus(since).compareTo(TO_START) > 0) {
      members.remove(learner);
      LOG.warn("the server at {} never started, and is dropped", learner.address());
    }
  }

  private boolean remove(Member member, Node node) {
    try {
      members.remove(member);
      LOG.info("server {} is removed", member.name());
      return true;
    } catch (EtcdFailure e) {
      events.warning(
          node.reference(),
          "ServerKept",
          "etcd has not let this server go ("
              + e.getMessage()
              + "). The servers that remain need a majority: remove those that are away first.");
      return false;
    }
  }

  private void setFinalizer(Node node, boolean wanted) {
    List<String> present = node.metadata().finalizers();
    if (present.contains(FINALIZER) != wanted) {
      List<String> changed =
          wanted
              ? Stream.concat(present.stream(), Stream.of(FINALIZER)).toList()
              : present.stream().filter(each -> !each.equals(FINALIZER)).toList();
      client.update(node.editMetadata(metadata -> metadata.withFinalizers(changed)));
    }
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
