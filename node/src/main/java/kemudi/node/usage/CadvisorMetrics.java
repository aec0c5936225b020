package kemudi.node.usage;

import java.time.Instant;
import java.util.List;
import kemudi.model.http.Exposition;
import kemudi.model.http.Exposition.Series;
import kemudi.node.kernel.GroupUsage;

/// `/metrics/cadvisor`, with cAdvisor's names and labels. The machine and each pod have series of
/// their own, which queries tell from those of containers by an empty `container` and `image`.
final class CadvisorMetrics {
  private CadvisorMetrics() {}

  static Exposition of(Sample sample, Disk disk) {
    Exposition page = new Exposition(sample.at());
    Sample.Host host = sample.host();
    page.unlabelled().add("machine_cpu_cores", host.cores());
    page.unlabelled().add("machine_memory_bytes", host.memory());
    Series machine = page.unlabelled().with("id", host.usage().id());
    for (String label : List.of("container", "image", "name", "namespace", "pod")) {
      machine = machine.with(label, "");
    }
    addGroup(machine, host.usage(), host.booted(), sample.at());
    addNetwork(machine, host.network());
    addSpace(machine, disk, disk.used());
    for (Sample.OfPod pod : sample.pods()) {
      Series ofPod =
          machine
              .with("id", pod.usage().id())
              .with("namespace", pod.pod().namespace())
              .with("pod", pod.pod().name());
      addGroup(ofPod, pod.usage(), pod.started(), sample.at());
      // Upstream these come from the sandbox, and dashboards ask for an image and a name.
      addNetwork(ofPod.with("image", "pause").with("name", pod.pod().uid()), pod.network());
      for (Sample.OfContainer container : pod.containers()) {
        Series series =
            ofPod
                .with("id", container.usage().id())
                .with("container", container.run().name())
                .with("image", container.run().image())
                .with("name", container.run().id());
        addGroup(series, container.usage(), container.started(), sample.at());
        disk.layerOf(container).ifPresent(bytes -> addSpace(series, disk, bytes));
      }
    }
    return page;
  }

  private static void addGroup(Series series, GroupUsage usage, Instant started, Instant now) {
    series.add("container_start_time_seconds", started.getEpochSecond());
    series.add("container_last_seen", now.getEpochSecond());
    series.add("container_threads", usage.threads());
    addCpu(series, usage.cpu());
    addMemory(series, usage.memory());
    for (GroupUsage.Io io : usage.io()) {
      Series device = series.with("device", io.device());
      device.add("container_fs_reads_total", io.reads());
      device.add("container_fs_reads_bytes_total", io.readBytes());
      device.add("container_fs_writes_total", io.writes());
      device.add("container_fs_writes_bytes_total", io.writtenBytes());
    }
  }

  private static void addCpu(Series series, GroupUsage.Cpu cpu) {
    series.with("cpu", "total").addSeconds("container_cpu_usage_seconds_total", cpu.total());
    series.addSeconds("container_cpu_user_seconds_total", cpu.user());
    series.addSeconds("container_cpu_system_seconds_total", cpu.system());
    series.add("container_spec_cpu_period", cpu.period());
    if (cpu.quota() > 0) {
      series.add("container_spec_cpu_quota", cpu.quota());
      series.add("container_cpu_cfs_periods_total", cpu.periods());
      series.add("container_cpu_cfs_throttled_periods_total", cpu.throttledPeriods());
      series.addSeconds("container_cpu_cfs_throttled_seconds_total", cpu.throttled());
    }
  }

  private static void addMemory(Series series, GroupUsage.Memory memory) {
    series.add("container_memory_usage_bytes", memory.usage());
    series.add("container_memory_working_set_bytes", memory.workingSet());
    series.add("container_memory_rss", memory.rss());
    series.add("container_memory_cache", memory.cache());
    series.add("container_memory_swap", memory.swap());
    series.add("container_oom_events_total", memory.kills());
    series.add("container_spec_memory_limit_bytes", memory.limit());
  }

  private static void addNetwork(Series series, List<Traffic> network) {
    for (Traffic traffic : network) {
      Series link = series.with("interface", traffic.name());
      addFlow(link, "container_network_receive_", traffic.received());
      addFlow(link, "container_network_transmit_", traffic.sent());
    }
  }

  private static void addFlow(Series series, String prefix, Traffic.Flow flow) {
    series.add(prefix + "bytes_total", flow.bytes());
    series.add(prefix + "packets_total", flow.packets());
    series.add(prefix + "errors_total", flow.errors());
    series.add(prefix + "packets_dropped_total", flow.dropped());
  }

  private static void addSpace(Series series, Disk disk, long used) {
    Series device = series.with("device", disk.device());
    device.add("container_fs_usage_bytes", used);
    device.add("container_fs_limit_bytes", disk.capacity());
  }
}
