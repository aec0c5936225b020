package kemudi.server.auth;

import java.util.List;
import java.util.Optional;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.NameRule;

/// How service accounts are named as users and groups.
public final class AccountNames {
  private static final String PREFIX = "system:serviceaccount:";

  private AccountNames() {}

  public static String user(ObjectKey account) {
    return PREFIX + account.namespace() + ":" + account.name();
  }

  public static List<String> groups(ObjectKey account) {
    return List.of("system:serviceaccounts", "system:serviceaccounts:" + account.namespace());
  }

  /// The account that a user's name stands for, if it stands for one.
  public static Optional<ObjectKey> parse(String user) {
    String[] parts = user.split(":", -1);
    return user.startsWith(PREFIX)
            && parts.length == 4
            && NameRule.DNS_LABEL.problems(parts[2]).isEmpty()
            && NameRule.DNS_SUBDOMAIN.problems(parts[3]).isEmpty()
        ? Optional.of(new ObjectKey(parts[2], parts[3]))
        : Optional.empty();
  }
}
