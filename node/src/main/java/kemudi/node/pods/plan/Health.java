package kemudi.node.pods.plan;

import java.time.Duration;
import java.util.Optional;

/// What the hook and probes of one running container have found.
///
/// @param hookDone its `postStart` hook, if it has one, has returned
/// @param verdict why it must be killed, if it must
public record Health(boolean hookDone, boolean started, boolean ready, Optional<Verdict> verdict) {
  public static final Health GOOD = new Health(true, true, true, Optional.empty());
  public static final Health UNPROVEN = new Health(true, false, false, Optional.empty());

  public Health unready() {
    return new Health(hookDone, started, false, verdict);
  }

  /// A decision to kill, with the grace that the probe asks for in place of the pod's.
  public record Verdict(String why, Optional<Duration> grace) {}
}
