package kemudi.bench;

import java.util.List;
import java.util.Locale;

/// The groups of figures, each taken on a cluster of its own.
@SuppressWarnings("ImmutableEnumChecker") // static methods, and lists that cannot change
enum Heat {
  NODE(1, NodeHeat::run, "crane", "busybox", "dnsperf"),
  API(1, ApiHeat::run, "kubectl", "wrk"),
  CLUSTER(3, ClusterHeat::run, "crane", "busybox"),
  FRONT_DOOR(1, FrontDoorHeat::run, "crane", "busybox", "kubectl", "haproxy", "curl"),
  DASHBOARD(1, DashboardHeat::run, "crane", "busybox", "kubectl", "chromium", "chromedriver"),
  NODES(0, NodesHeat::run),
  SERVICES(1, ServicesHeat::run, "crane", "busybox"),
  CHURN(1, ChurnHeat::run, "crane", "busybox", "kubectl");

  interface Work {
    void run(Trial trial) throws Exception;
  }

  final int hosts;

  final Work work;

  /// What it runs besides kemudi.
  final List<String> programs;

  Heat(int hosts, Work work, String... programs) {
    this.programs = List.of(programs);
    this.hosts = hosts;
    this.work = work;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
