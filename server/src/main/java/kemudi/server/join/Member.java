package kemudi.server.join;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Node;
import kemudi.model.client.Client;
import kemudi.model.join.Grant;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Subject;

/// The Node to which a worker's client certificate is tied.
record Member(String name, String uid) {
  private static final String USER = "system:node:";
  private static final String NODES = "system:nodes";
  private static final String UID_GROUP = "kemudi:node-uid:";

  /// Nothing for anyone but a machine that has joined.
  static Optional<Member> of(String user, List<String> groups) {
    if (!user.startsWith(USER)) {
      return Optional.empty();
    }
    return groups.stream()
        .filter(group -> group.startsWith(UID_GROUP))
        .findFirst()
        .map(
            group ->
                new Member(user.substring(USER.length()), group.substring(UID_GROUP.length())));
  }

  Subject client() {
    return Subject.of(USER + name, NODES, UID_GROUP + uid);
  }

  Subject serving() {
    return Subject.of(USER + name, NODES);
  }

  boolean isCurrent(Client client) {
    return client
        .find(Node.TYPE, ObjectKey.cluster(name))
        .filter(node -> node.uid().equals(uid))
        .isPresent();
  }

  /// Throws a [Problem] if its Node has been deleted.
  void requireCurrent(Client client) {
    if (!isCurrent(client)) {
      throw Grant.removal(name);
    }
  }
}
