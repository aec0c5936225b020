package kemudi.server;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.coordination.Lease;
import kemudi.model.api.core.Node;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.StoreReport;
import kemudi.server.context.ServerContext;
import kemudi.server.etcd.Etcd;
import kemudi.server.etcd.EtcdFailure;
import kemudi.server.etcd.Members;
import kemudi.server.leadership.Election;
import kemudi.server.leadership.MemberKeeper;
import kemudi.server.leadership.Presence;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One server's place among several: its member of etcd, its sign of life and its part in
/// elections.
public final class Fellowship {
  /// A server, as this one sees it.
  public record Server(String name, IpAddress address, boolean alive, boolean leads) {}

  private static final Logger LOG = LoggerFactory.getLogger(Fellowship.class);

  private final String name;
  private final Etcd etcd;
  private final Client client;
  private final Timers timers;
  private final Presence presence;

  /// Takes a client that passes no admission.
  Fellowship(String name, Etcd etcd, ServerContext context, Client client) {
    this.name = name;
    this.etcd = etcd;
    this.client = client;
    this.timers = context.timers();
    this.presence = new Presence(name, context.config().address(), client, timers);
  }

  /// In the order in which they start.
  List<Component> parts(Election.Office office) {
    return List.of(presence, new Election(presence, client, timers, office));
  }

  Component memberKeeper(ServerContext acting) {
    return new MemberKeeper(acting, etcd.members(), presence);
  }

  void moveTo(IpAddress address, List<String> otherNames) {
    etcd.serveAs(address, otherNames);
    presence.moveTo(address);
  }

  /// Every server that has a vote, by name. Throws a [Problem] on a server that is cut off or
  /// removed.
  public List<Server> servers() {
    try {
      etcd.requireMember();
      String leader =
          client
              .find(Lease.TYPE, Election.LEASE)
              .map(lease -> lease.spec().holderIdentity())
              .orElse("");
      Map<String, IpAddress> live = presence.live();
      return voters()
          .map(
              member ->
                  new Server(
                      member.name(),
                      live.getOrDefault(member.name(), member.address()),
                      live.containsKey(member.name()),
                      member.name().equals(leader)))
          .toList();
    } catch (ApiException e) {
      throw e.getCause() instanceof Problem problem ? problem : e;
    }
  }

  StoreReport report() {
    return etcd.report(
        servers().stream()
            .map(
                server ->
                    new StoreReport.Member(
                        server.name(), server.address().toString(), server.alive()))
            .toList());
  }

  /// Where the other servers are, those that are alive first. It needs no majority.
  public List<IpAddress> others() {
    Set<String> live = presence.live().keySet();
    return voters()
        .filter(member -> !member.name().equals(name))
        .sorted(Comparator.comparing(member -> !live.contains(member.name())))
        .map(Members.Member::address)
        .toList();
  }

  /// Of every server that has a vote, by name.
  Map<String, IpAddress> addresses() {
    return voters()
        .collect(
            Collectors.toMap(Members.Member::name, Members.Member::address, (first, _) -> first));
  }

  private Stream<Members.Member> voters() {
    try {
      return etcd.members().list().stream().filter(member -> !member.learner());
    } catch (EtcdFailure e) {
      throw new Problem(
          "etcd-away",
          "This server's etcd does not answer (" + e.getMessage() + ")",
          "It is started again by itself; the log says why it ended.",
          e);
    }
  }

  /// Removes this server from the cluster, with its Node, unless it is the last.
  public void leave() {
    if (servers().size() > 1) {
      try {
        // If the leader sees this first, it does the rest, and our own try finds etcd gone.
        boolean hadNode = client.delete(Node.TYPE, ObjectKey.cluster(name), DeleteOptions.EMPTY);
        leaveEtcd(hadNode);
      } catch (ApiException e) {
        throw new Problem(
            "not-left",
            "The cluster has not let this server go: " + e.getMessage(),
            "Try again.",
            e);
      }
    }
  }

  /// Gives back the vote of a server that has only just joined, so that it can try again.
  public void withdraw() {
    try {
      etcd.withdraw();
    } catch (EtcdFailure | IOException e) {
      LOG.warn("this server could not give back its vote", e);
    }
  }

  private void leaveEtcd(boolean leaderWill) {
    try {
      etcd.leave();
    } catch (EtcdFailure e) {
      if (!leaderWill) {
        throw new Problem(
            "not-left",
            "etcd has not let this server go: " + e.getMessage(),
            "Bring back the servers that are away, and try again.",
            e);
      }
    }
  }
}
