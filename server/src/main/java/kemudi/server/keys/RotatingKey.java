package kemudi.server.keys;

import java.time.Instant;
import java.util.List;

/// A key with one version in use, and older ones that still count until they are retired. What a
/// user can mend is thrown as a `Problem`.
public interface RotatingKey {
  /// One version of a key.
  ///
  /// @param current whether it is the one in use
  record Version(String id, Instant created, boolean current) {}

  /// Its name on the command line.
  String name();

  /// Those that count, the newest first.
  List<Version> versions();

  /// Puts a new version in use, on every server.
  void rotate();

  /// Ends all versions but the one in use. Refuses while they may be needed, unless forced.
  void retire(boolean force);
}
