package kemudi.node.pods.config;

import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.value.Quantity;
import kemudi.node.pods.plan.Demands;
import kemudi.node.pods.plan.Situation;
import kemudi.node.pods.plan.Sizes;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.PodGroups;

/// Requests and limits, in the kernel's units.
///
/// @param machineMemory in bytes
/// @param unified whether the machine has cgroup v2
public record Allowances(long machineMemory, boolean unified) {
  private static final long LEAST_QUOTA = 1000;

  public static PodGroups.Group group(Pod pod) {
    return new PodGroups.Group(pod.uid(), Demands.qosClass(pod));
  }

  /// The limits of a pod's group, which during a resize hold both the old sizes and the new.
  public static PodGroups.Limits ofGroup(Situation situation) {
    Pod running =
        Sizes.resized(
            situation.pod(),
            container ->
                situation
                    .observed()
                    .latest(container.name())
                    .filter(Instance::mayBeRunning)
                    .flatMap(situation.sizes()::of)
                    .orElse(container.resources()));
    return ofPod(situation.pod()).atLeast(ofPod(running));
  }

  public static PodGroups.Limits ofPod(Pod pod) {
    return new PodGroups.Limits(
        shares(Demands.request(pod, "cpu")),
        quota(Demands.limit(pod, "cpu")),
        Demands.limit(pod, "memory").longValue());
  }

  public static long shares(Quantity cpu) {
    return Math.clamp(Math.min(cpu.millis(), Integer.MAX_VALUE) * 1024 / 1000, 2, 262_144);
  }

  private static long quota(Quantity cpu) {
    return cpu.signum() == 0
        ? 0
        : Math.max(
            LEAST_QUOTA, Math.min(cpu.millis(), Integer.MAX_VALUE) * PodGroups.CPU_PERIOD / 1000);
  }

  public Cri.Resources of(Pod pod, Container container) {
    ResourceRequirements asked = container.resources();
    long memory = Demands.amount(asked.limits(), "memory").longValue();
    var resources =
        Cri.Resources.newBuilder()
            .setCpuPeriod(PodGroups.CPU_PERIOD)
            .setCpuShares(shares(Demands.amount(asked.requests(), "cpu")))
            .setCpuQuota(quota(Demands.amount(asked.limits(), "cpu")))
            .setMemoryLimit(memory)
            .setOomScoreAdj(oomScore(pod, Demands.amount(asked.requests(), "memory").longValue()));
    if (unified) { // a container is killed whole, and cannot dodge its limit by swapping
      resources.putUnified("memory.oom.group", "1").setMemorySwapLimit(memory);
    }
    return resources.build();
  }

  /// When the machine runs out of memory, those who asked for least go first.
  private long oomScore(Pod pod, long request) {
    String qosClass = Demands.qosClass(pod);
    if (qosClass.equals("Guaranteed")
        || pod.spec().priorityClassName().equals("system-node-critical")) {
      return -997;
    }
    return qosClass.equals("BestEffort")
        ? 1000
        : Math.clamp(1000 - 1000 * Math.min(request, machineMemory) / machineMemory, 3, 999);
  }
}
