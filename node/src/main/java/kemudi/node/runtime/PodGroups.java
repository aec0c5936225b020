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
  record Limits(long cpuShares, long cpuQuota, long memoryBytes) {
    /// Limits that leave room for both these and others.
    public Limits atLeast(Limits other) {
      return new Limits(
          Math.max(cpuShares, other.cpuShares),
          wider(cpuQuota, other.cpuQuota),
          wider(memoryBytes, other.memoryBytes));
    }

    private static long wider(long one, long other) {
      return one == 0 || other == 0 ? 0 : Math.max(one, other);
    }
  }

  long CPU_PERIOD = 100_000;

  /// The group's name as the runtime takes it.
  String parent(Group group);

  /// Applies limits to a group that the runtime has made.
  void limit(Group group, Limits limits);

  /// Sets the weight of all Burstable pods together, against the Guaranteed ones.
  void weighBurstable(long cpuShares);

  /// The bytes of memory that a pod uses and the kernel cannot readily take back.
  long workingSet(Group group);

  /// The same for one of its containers.
  long workingSet(Group group, String containerId);

  /// How many processes and threads a pod has.
  long tasks(Group group);

  void remove(String podUid);

  /// Whether this is cgroup v2.
  boolean isUnified();
}
