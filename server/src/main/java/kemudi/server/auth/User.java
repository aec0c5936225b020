package kemudi.server.auth;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.api.authentication.UserInfo;

/// An authenticated caller.
public record User(String name, String uid, List<String> groups, Map<String, List<String>> extra) {
  /// Members of this group may do anything, whatever RBAC says.
  public static final String MASTERS = "system:masters";

  public static final String AUTHENTICATED = "system:authenticated";

  public static final User ANONYMOUS =
      new User("system:anonymous", "", List.of("system:unauthenticated"), Map.of());

  /// The API server itself.
  public static final User API_SERVER = of("system:apiserver", MASTERS);

  /// A user in these groups and in `system:authenticated`.
  public static User of(String name, String... groups) {
    return new User(
        name, "", Stream.concat(Stream.of(groups), Stream.of(AUTHENTICATED)).toList(), Map.of());
  }

  public static User node(String nodeName) {
    return of("system:node:" + nodeName, "system:nodes");
  }

  /// Whether a name of a user or group is one that only the cluster itself may give.
  public static boolean isReserved(String name) {
    return name.startsWith("system:") || name.startsWith("kemudi:");
  }

  /// As the API's objects show a user.
  public UserInfo info() {
    return UserInfo.EMPTY.withUsername(name).withUid(uid).withGroups(groups).withExtra(extra);
  }

  public boolean isMaster() {
    return groups.contains(MASTERS);
  }
}
