package kemudi.node.runtime;

import java.util.Optional;

/// Whether the runtime can run pods, and if not, why.
public sealed interface RuntimeState {
  /// It does not answer, or not yet.
  record Down(String why) implements RuntimeState {}

  /// It answers.
  ///
  /// @param version such as `containerd://1.6.20`
  /// @param networkComplaint why it cannot give a pod a network yet
  record Up(String version, Optional<String> networkComplaint) implements RuntimeState {
    /// What the API puts before a container's id, such as `containerd://`.
    public String idPrefix() {
      return version.substring(0, version.indexOf("://") + "://".length());
    }
  }
}
