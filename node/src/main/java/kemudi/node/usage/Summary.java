package kemudi.node.usage;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Pod;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.value.Times;
import kemudi.node.kernel.GroupUsage;

/// `/stats/summary`, in upstream's form. Each `cpu` also has `windowMillis`, the time that its rate
/// is over, which the API server shows in `metrics.k8s.io`.
///
/// @param disk empty if only CPU and memory were asked for
record Summary(Sample sample, CpuHistory.Rates rates, Optional<Disk> disk) {
  JsonObject json() {
    return JsonObject.of("node", node()).with("pods", JsonArray.from(sample.pods(), this::pod));
  }

  private JsonObject node() {
    Sample.Host host = sample.host();
    JsonObject node =
        group(host.usage(), host.booted(), host.memory()).with("nodeName", host.name());
    return disk.map(
            known -> withNetwork(node, host.network()).with("fs", space(known, known.used())))
        .orElse(node);
  }

  private JsonObject pod(Sample.OfPod each) {
    Pod pod = each.pod();
    JsonObject stats =
        group(each.usage(), each.started(), each.usage().memory().limit())
            .with(
                "podRef",
                JsonObject.of("name", pod.name())
                    .with("namespace", pod.namespace())
                    .with("uid", pod.uid()))
            .with("containers", JsonArray.from(each.containers(), this::container));
    return disk.isEmpty() ? stats : withNetwork(stats, each.network());
  }

  private JsonObject container(Sample.OfContainer each) {
    return group(each.usage(), each.started(), each.usage().memory().limit())
        .with("name", each.run().name())
        .with(
            "rootfs",
            disk.flatMap(known -> known.layerOf(each).map(used -> space(known, used)))
                .orElse(null));
  }

  private JsonObject group(GroupUsage usage, Instant started, long memoryLimit) {
    CpuHistory.Rate rate = rates.of(usage, started.until(sample.at()));
    GroupUsage.Memory memory = usage.memory();
    return JsonObject.of("startTime", Times.seconds(started))
        .with(
            "cpu",
            timed()
                .with("usageNanoCores", rate.nanoCores())
                .with("usageCoreNanoSeconds", usage.cpu().total())
                .with("windowMillis", rate.window().toMillis()))
        .with(
            "memory",
            timed()
                .with(
                    "availableBytes",
                    memoryLimit > 0
                        ? Json.of(Math.max(0, memoryLimit - memory.workingSet()))
                        : null)
                .with("usageBytes", memory.usage())
                .with("workingSetBytes", memory.workingSet())
                .with("rssBytes", memory.rss())
                .with("pageFaults", memory.faults())
                .with("majorPageFaults", memory.majorFaults()))
        .with("swap", timed().with("swapUsageBytes", memory.swap()));
  }

  /// The figures of `eth0`, or else of the first interface, are repeated at the top.
  private JsonObject withNetwork(JsonObject stats, List<Traffic> network) {
    if (network.isEmpty()) {
      return stats;
    }
    Traffic main =
        network.stream()
            .filter(each -> each.name().equals("eth0"))
            .findFirst()
            .orElse(network.getFirst());
    return stats.with(
        "network",
        traffic(main)
            .with("time", Times.seconds(sample.at()))
            .with("interfaces", JsonArray.from(network, Summary::traffic)));
  }

  private static JsonObject traffic(Traffic traffic) {
    return JsonObject.of("name", traffic.name())
        .with("rxBytes", traffic.received().bytes())
        .with("rxErrors", traffic.received().errors())
        .with("txBytes", traffic.sent().bytes())
        .with("txErrors", traffic.sent().errors());
  }

  private JsonObject space(Disk known, long used) {
    return timed()
        .with("capacityBytes", known.capacity())
        .with("availableBytes", known.available())
        .with("usedBytes", used);
  }

  private JsonObject timed() {
    return JsonObject.of("time", Times.seconds(sample.at()));
  }
}
