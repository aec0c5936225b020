package kemudi.node.usage;

import java.time.Instant;
import kemudi.model.http.Exposition;
import kemudi.node.kernel.GroupUsage;

/// The two short pages of metrics.
final class ResourceMetrics {
  private ResourceMetrics() {}

  /// `/metrics/resource`: CPU and memory alone, which is what metrics-server reads.
  static Exposition of(Sample sample) {
    Exposition page = new Exposition(sample.at());
    add(page.unlabelled(), "node", sample.host().usage());
    for (Sample.OfPod pod : sample.pods()) {
      Exposition.Series ofPod =
          page.unlabelled().with("namespace", pod.pod().namespace()).with("pod", pod.pod().name());
      add(ofPod, "pod", pod.usage());
      for (Sample.OfContainer container : pod.containers()) {
        Exposition.Series series = ofPod.with("container", container.run().name());
        add(series, "container", container.usage());
        series.addSeconds(
            "container_start_time_seconds", Instant.EPOCH.until(container.started()).toNanos());
      }
    }
    page.unlabelled().add("resource_scrape_error", 0);
    return page;
  }

  private static void add(Exposition.Series series, String prefix, GroupUsage usage) {
    series.addSeconds(prefix + "_cpu_usage_seconds_total", usage.cpu().total());
    series.add(prefix + "_memory_working_set_bytes", usage.memory().workingSet());
    series.add(prefix + "_swap_usage_bytes", usage.memory().swap());
  }

  /// `/metrics`: the series by which charts' alerts find a node and count its pods.
  static Exposition ofAgent(Sample sample) {
    Exposition page = new Exposition(sample.at());
    Exposition.Series all = page.unlabelled();
    all.with("node", sample.host().name()).add("kubelet_node_name", 1);
    all.add("kubelet_running_pods", sample.pods().size());
    all.with("container_state", "running")
        .add(
            "kubelet_running_containers",
            sample.pods().stream().mapToLong(pod -> pod.containers().size()).sum());
    return page;
  }
}
