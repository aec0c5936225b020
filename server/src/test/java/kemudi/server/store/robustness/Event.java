package kemudi.server.store.robustness;

import java.io.Serializable;
import java.util.List;

/// What clients saw, recorded in the order of real time. An operation is recorded before it begins
/// and after it ends; one that never ends may have taken effect at any later time, or never.
sealed interface Event extends Serializable {
  /// The value of a key that does not exist. Every other value is written only once.
  String ABSENT = "";

  sealed interface Begin extends Event {
    String id();

    String key();
  }

  sealed interface End extends Event {
    String id();
  }

  /// Sets a key to `value` if it is `expected`.
  record Write(String id, String key, String expected, String value) implements Begin {}

  record Read(String id, String key) implements Begin {}

  record Wrote(String id, long revision) implements End {}

  record Refused(String id) implements End {}

  record Saw(String id, String value, long revision) implements End {}

  record Revision(long number, String key, String value) implements Serializable {}

  /// A watcher was told that these are all the changes after `since`, up to `until`.
  record Watched(int watcher, long since, long until, List<Revision> changes) implements Event {}

  /// A watcher was told that it cannot resume from `since`.
  record Expired(int watcher, long since) implements Event {}

  /// A process is about to open the store.
  record Opening() implements Event {}
}
