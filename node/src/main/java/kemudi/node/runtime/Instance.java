package kemudi.node.runtime;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/// One run of one of a pod's containers. A restart makes a new one.
///
/// @param attempt the container's restart count
/// @param exit set once the state is [State#EXITED]
/// @param notes the annotations that it was created with
public record Instance(
    String id,
    String sandboxId,
    String name,
    int attempt,
    State state,
    Optional<Instant> startedAt,
    Optional<Exit> exit,
    String image,
    String imageId,
    Map<String, String> notes) {

  public enum State {
    CREATED,
    RUNNING,
    EXITED,
    /// The runtime has lost track of it, so it may be running.
    UNKNOWN
  }

  /// How a run ended, with a reason such as `Completed` or `OOMKilled`.
  public record Exit(int code, Instant at, String reason, String message) {}

  public boolean isRunning() {
    return state == State.RUNNING;
  }

  public boolean mayBeRunning() {
    return state == State.RUNNING || state == State.UNKNOWN;
  }

  public boolean succeeded() {
    return exit.filter(end -> end.code() == 0).isPresent();
  }

  public boolean failed() {
    return exit.filter(end -> end.code() != 0).isPresent();
  }

  public String note(String key) {
    return notes.getOrDefault(key, "");
  }
}
