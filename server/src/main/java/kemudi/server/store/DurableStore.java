package kemudi.server.store;

/// A store that itself holds the bytes, and so can be copied whole.
public interface DurableStore extends Store {
  /// The next step for whoever finds a store damaged or gone.
  String HOW_TO_RESTORE =
      "kemudi will not replace it with an empty one. Run `kemudi restore --replace FILE` with a backup, or with a snapshot from the data folder's `snapshots` or your snapshot-folder.";

  /// Includes every commit that was acknowledged before this call. Writers wait only while
  /// references are copied.
  Dump dump();

  /// Before the start: fills a store that has never been started. One that is interrupted must be
  /// deleted.
  void restore(Dump dump);
}
