package kemudi.node.runtime;

/// The control group of each pod, which holds its containers and caps their sum.
public interface PodGroups {
  /// One pod's group.
  ///
  /// @param qosClass `Guaranteed`, `Burstable` or `BestEffort`
  record Group(String podUid, String qosClass) {}

  /// What a group may use. A zero quota or limit sets none.
  ///
  /// @param cpuShares its weight, where a core is 1024
  /// @param cpuQuota microseconds of each [#CPU_PERIOD]
  record Limits(long cpuShares, long cpuQuota, long memoryBytes) {}

  long CPU_PERIOD = 100_000;

  /// The group's name as the runtime takes it.
  String parent(Group group);

  /// Applies limits to a group that the runtime has made.
  void limit(Group group, Limits limits);

  /// Sets the weight of all Burstable pods together, against the Guaranteed ones.
  void weighBurstable(long cpuShares);

  void remove(String podUid);

  /// Whether this is cgroup v2.
  boolean isUnified();
}
