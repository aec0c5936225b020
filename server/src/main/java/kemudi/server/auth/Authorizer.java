package kemudi.server.auth;

import java.util.List;
import java.util.function.Supplier;
import kemudi.model.client.ApiException;
import kemudi.model.object.ResourceType;

/// Decides what a user may do.
@FunctionalInterface
public interface Authorizer {
  /// Lets `system:masters` do anything and everyone else nothing.
  Authorizer MASTERS_ONLY = (user, _) -> new Decision(user.isMaster(), () -> "");

  /// An answer. Few ask why something is allowed, so the words are found only then.
  record Decision(boolean allowed, Supplier<String> explanation) {
    public Decision(boolean allowed, String reason) {
      this(allowed, () -> reason);
    }

    /// It may be "".
    public String reason() {
      return explanation.get();
    }
  }

  Decision decide(User user, Access access);

  /// Allows what any of them allows. A refusal has the first reason that one of them gave.
  static Authorizer anyOf(List<Authorizer> authorizers) {
    Decision silence = new Decision(false, "");
    return (user, access) -> {
      Decision refusal = silence;
      for (Authorizer authorizer : authorizers) {
        Decision decision = authorizer.decide(user, access);
        if (decision.allowed()) {
          return decision;
        }
        refusal = refusal.reason().isEmpty() ? decision : refusal;
      }
      return refusal;
    };
  }

  /// Throws upstream's 403 unless the user may.
  default void require(User user, Access access) {
    Decision decision = decide(user, access);
    if (decision.allowed()) {
      return;
    }
    String cannot = "User \"" + user.name() + "\" cannot " + access.verb();
    String reason = decision.reason().isEmpty() ? "" : ": " + decision.reason();
    throw switch (access) {
      case Access.ToPath to ->
          ApiException.of(
                  403, "Forbidden", "forbidden: " + cannot + " path \"" + to.path() + "\"" + reason)
              .withDetails(details -> details);
      case Access.ToResource to ->
          ApiException.forbidden(
              ResourceType.dynamic(
                  to.group(), to.version(), "", to.resource(), !to.namespace().isEmpty()),
              to.name(),
              "%s resource \"%s\" in API group \"%s\" %s%s"
                  .formatted(
                      cannot,
                      to.subresource().isEmpty()
                          ? to.resource()
                          : to.resource() + "/" + to.subresource(),
                      to.group(),
                      to.namespace().isEmpty()
                          ? "at the cluster scope"
                          : "in the namespace \"" + to.namespace() + "\"",
                      reason));
    };
  }
}
