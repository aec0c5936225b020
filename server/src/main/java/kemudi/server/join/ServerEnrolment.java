package kemudi.server.join;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.join.Application;
import kemudi.model.join.JoinToken;
import kemudi.model.join.ServerGrant;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.server.context.ServerContext;
import kemudi.server.etcd.Etcd;
import kemudi.server.etcd.EtcdFailure;
import kemudi.server.etcd.Members;
import kemudi.server.store.Sealer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Decides who becomes a server, and hands it the cluster's keys. Each refusal is a [Problem].
///
/// It makes no Node, as a server makes its own, and the member that it adds has no vote yet. So a
/// machine that gets no further than this leaves nothing that matters.
public final class ServerEnrolment {
  private static final Logger LOG = LoggerFactory.getLogger(ServerEnrolment.class);

  /// What all servers must have alike, in the data folder.
  private static final List<String> SHARED_KEYS =
      List.of(
          "pki/ca.pem",
          "pki/tokens.pem",
          "pki/front-proxy-ca.pem",
          Etcd.AUTHORITY_FILE,
          Sealer.FILE);

  private final Path data;
  private final Enrolment nodes;
  private final Optional<Members> members;

  /// A server on SQLite has no members.
  public ServerEnrolment(ServerContext context, Enrolment nodes, Optional<Members> members) {
    this.data = context.config().layout().data();
    this.nodes = nodes;
    this.members = members;
  }

  public static Problem needsEtcd() {
    return new Problem(
        "store-unavailable",
        "A second server needs the etcd store, and this cluster keeps its objects in SQLite",
        "Leave out --server, and the machine joins as a worker. For several servers, start the first with `kemudi up --store etcd`.");
  }

  /// `here` is the address at which the application arrived.
  ServerGrant admit(Application application, IpAddress source, IpAddress here) throws IOException {
    if (!JoinToken.parse(application.token()).forServer()) {
      throw JoinTokens.notForServers();
    }
    nodes.requireVacancy(application);
    Map<String, String> files = new HashMap<>();
    for (String file : SHARED_KEYS) {
      files.put(file, Files.readString(data.resolve(file)));
    }
    files.put(Etcd.SEED_FILE, addMember(application, here));
    LOG.info("server {} is joining from {}", application.name(), source);
    return new ServerGrant(files);
  }

  private synchronized String addMember(Application application, IpAddress here) {
    Members etcd = members.orElseThrow(ServerEnrolment::needsEtcd);
    try {
      for (Members.Member member : etcd.list()) {
        if (!member.learner()
            && (member.name().equals(application.name())
                || member.address().equals(application.address()))) {
          throw new Problem(
              "name-taken",
              "The cluster already has the server " + member.name() + " at " + member.address(),
              "Choose another name or address, or if that server is gone for good, run `kubectl delete node "
                  + member.name()
                  + "` first.");
        }
      }
      return etcd.addLearner(application.name(), application.address(), here)
          .orElseThrow(
              () ->
                  new Problem(
                      ServerGrant.BUSY,
                      "The cluster takes no further server while one is away or still joining",
                      "See `kemudi status` on a server. Remove one that is gone for good with `kubectl delete node`, then try again."));
    } catch (EtcdFailure e) {
      throw new Problem(
          ServerGrant.BUSY,
          "etcd did not add a member: " + e.getMessage(),
          "See `kemudi status` on a server, then try again.",
          e);
    }
  }
}
