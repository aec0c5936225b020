package kemudi.node.usage;

import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.node.kernel.GroupUsage;
import kemudi.node.runtime.Instance;

/// What the machine and its running pods had used at one time.
record Sample(Instant at, Host host, List<OfPod> pods) {
  /// The whole machine.
  record Host(
      String name,
      Instant booted,
      long cores,
      long memory,
      GroupUsage usage,
      List<Traffic> network) {}

  /// A pod that has its sandbox.
  ///
  /// @param network empty for a pod that shares the machine's
  record OfPod(
      Pod pod,
      Instant started,
      GroupUsage usage,
      List<Traffic> network,
      List<OfContainer> containers) {}

  /// A container that runs.
  record OfContainer(Instance run, Instant started, GroupUsage usage) {}

  Stream<GroupUsage> groups() {
    return Stream.of(
            Stream.of(host.usage()),
            pods.stream().map(OfPod::usage),
            pods.stream().flatMap(pod -> pod.containers().stream()).map(OfContainer::usage))
        .flatMap(Function.identity());
  }
}
