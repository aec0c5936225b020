package kemudi.node.kernel;

import java.util.List;

/// What the kernel has counted for one control group and all below it.
///
/// @param id the group's path, such as `/kemudi/burstable/podUID`
public record GroupUsage(String id, Cpu cpu, Memory memory, long threads, List<Io> io) {
  /// Times are in nanoseconds.
  ///
  /// @param quota microseconds of each `period`, or zero for no limit
  public record Cpu(
      long total,
      long user,
      long system,
      long periods,
      long throttledPeriods,
      long throttled,
      long quota,
      long period) {}

  /// Sizes are in bytes.
  ///
  /// @param limit zero for none
  public record Memory(
      long usage,
      long inactiveFiles,
      long rss,
      long cache,
      long swap,
      long faults,
      long majorFaults,
      long kills,
      long limit) {
    /// What the kernel could not take back at once.
    public long workingSet() {
      return Math.max(0, usage - inactiveFiles);
    }
  }

  /// Traffic with one block device, such as `/dev/sda`.
  public record Io(String device, long reads, long readBytes, long writes, long writtenBytes) {}
}
