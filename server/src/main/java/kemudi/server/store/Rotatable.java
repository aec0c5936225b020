package kemudi.server.store;

import java.util.List;

/// The keys of a running store. A step that fails or is cut short leaves every Secret readable, and
/// can be repeated.
public interface Rotatable {
  /// Oldest first. The last one is in use.
  List<SealingKey> keys();

  /// Makes a new key, and encrypts every Secret with it.
  void rotate();

  /// Drops all keys but the one in use, once nothing that is stored needs them.
  void retire();
}
