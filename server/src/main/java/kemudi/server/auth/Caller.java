package kemudi.server.auth;

import java.time.Instant;
import java.util.List;

/// Who sent a request, and what it takes to tell later whether they still count.
///
/// @param ties the uids of the objects with which the credential ends
/// @param recheck throws a 401 once the credential is no good
public record Caller(User user, Instant expiry, List<String> ties, Runnable recheck) {
  public static final Caller ANONYMOUS =
      new Caller(User.ANONYMOUS, Instant.MAX, List.of(), () -> {});

  /// The same credential, acting as someone else.
  public Caller as(User other) {
    return new Caller(other, expiry, ties, recheck);
  }
}
