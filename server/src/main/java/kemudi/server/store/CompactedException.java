package kemudi.server.store;

/// The store no longer remembers the revision that was asked for.
public final class CompactedException extends RuntimeException {
  CompactedException(long asked, long oldest) {
    super("too old resource version: " + asked + " (" + oldest + ")");
  }
}
