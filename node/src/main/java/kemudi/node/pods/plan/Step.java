package kemudi.node.pods.plan;

import java.time.Duration;
import java.time.Instant;
import kemudi.node.runtime.Instance;

/// One thing to do about a pod.
public sealed interface Step {
  record RunSandbox(int attempt, String why) implements Step {}

  /// Ends a sandbox and gives its address back.
  record StopSandbox(String id) implements Step {}

  record RemoveSandbox(String id) implements Step {}

  /// Starts a run of a container.
  ///
  /// @param attempt its restart count
  /// @param streak how many quick restarts in a row this makes
  record Start(Member member, int attempt, int streak, String why) implements Step {}

  /// Leaves a container that keeps ending alone for a while.
  record BackOff(Member member, Duration delay, Instant until) implements Step {}

  record Stop(Instance instance, Duration grace, String why) implements Step {}

  /// Gives a running container the resources that it is granted.
  record Resize(Member member, Instance instance) implements Step {}

  /// Removes a container that has ended or never started, with its log.
  record Remove(Instance instance) implements Step {}

  /// Asks for another look at a time when nothing else may prompt one.
  record LookAgain(Instant at) implements Step {}
}
