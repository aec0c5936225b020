package kemudi.server.etcd;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import kemudi.model.net.IpAddress;
import kemudi.server.context.EtcdConfig;

/// The members of etcd, one on each server. Each call fails with an [EtcdFailure].
public final class Members {
  /// One member.
  ///
  /// @param name "" until it has first started
  /// @param learner whether it only follows, and does not count towards a majority yet
  public record Member(long id, String name, IpAddress address, boolean learner) {}

  private final EtcdClient client;
  private final EtcdConfig config;

  Members(EtcdClient client, EtcdConfig config) {
    this.client = client;
    this.config = config;
  }

  public List<Member> list() {
    return client
        .call("Cluster", "MemberList", Wire.Nothing.getDefaultInstance(), Wire.MemberList.parser())
        .getMembersList()
        .stream()
        .map(
            member ->
                new Member(
                    member.getId(),
                    member.getName(),
                    IpAddress.parse(URI.create(member.getPeerUrls(0)).getHost()),
                    member.getLearner()))
        .sorted(Comparator.comparing(Member::name))
        .toList();
  }

  /// Adds a learner, which costs the others nothing if it never starts. Returns the members in the
  /// form that its first start needs, or nothing if etcd is not ready for another just now.
  ///
  /// @param here the address at which the newcomer reached this server
  public Optional<String> addLearner(String name, IpAddress address, IpAddress here) {
    list().stream()
        .filter(member -> member.learner() && member.address().equals(address))
        .forEach(this::remove);
    List<Member> present = list();
    // Until now nobody has called the only member, and its machine may have moved.
    if (present.size() == 1 && !present.getFirst().address().equals(here)) {
      client.tell(
          "Cluster",
          "MemberUpdate",
          change(present.getFirst()).addPeerUrls(config.peerUrl(here)).build());
    }
    try {
      Wire.MemberAddReply reply =
          client.call(
              "Cluster",
              "MemberAdd",
              Wire.MemberAdd.newBuilder()
                  .addPeerUrls(config.peerUrl(address))
                  .setLearner(true)
                  .build(),
              Wire.MemberAddReply.parser());
      return Optional.of(
          reply.getMembersList().stream()
              .map(
                  member ->
                      (member.getId() == reply.getMember().getId() ? name : member.getName())
                          + "="
                          + member.getPeerUrls(0))
              .collect(joining(",")));
    } catch (EtcdFailure e) {
      if (e.says("too many learner")
          || e.says("unhealthy cluster")
          || e.says("not enough started")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /// Gives a learner its vote. Returns false if it has not caught up yet.
  public boolean promote(Member learner) {
    try {
      client.tell("Cluster", "MemberPromote", change(learner).build());
      return true;
    } catch (EtcdFailure e) {
      if (e.says("in sync with leader")) {
        return false;
      }
      throw e;
    }
  }

  /// etcd refuses if the members that remain would have no majority.
  public void remove(Member member) {
    try {
      client.tell("Cluster", "MemberRemove", change(member).build());
    } catch (EtcdFailure e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
  }

  private static Wire.MemberChange.Builder change(Member member) {
    return Wire.MemberChange.newBuilder().setId(member.id());
  }
}
