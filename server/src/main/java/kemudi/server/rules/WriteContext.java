package kemudi.server.rules;

import java.time.Instant;
import kemudi.server.auth.User;

/// The circumstances of one write.
public interface WriteContext {
  User user();

  /// Whether nothing may be stored, here or anywhere else.
  boolean dryRun();

  Instant now();

  /// Adds a `Warning` header to the reply.
  void warn(String message);

  /// Adds an annotation to the request's line in the audit log.
  void audit(String key, String value);

  /// Whether any object, the one being updated included, holds this claim.
  boolean isClaimed(String claim);
}
