package kemudi.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Locale;
import java.util.stream.Stream;
import kemudi.model.http.Exchange;
import kemudi.model.http.Exposition;
import kemudi.model.object.Kubernetes;
import kemudi.server.api.Kinds;
import kemudi.server.auth.User;
import kemudi.server.store.Store;
import kemudi.server.traffic.Lane;
import kemudi.server.traffic.RequestCounts;
import kemudi.server.traffic.Traffic;

/// Answers `/metrics` for Prometheus, with upstream's names where upstream has the same figure.
public record MetricsRoute(Traffic traffic, Kinds kinds, Store store, InstantSource clock)
    implements Route {
  @Override
  public boolean answer(Exchange exchange, Target target, User user) throws IOException {
    if (!target.path().equals("/metrics")) {
      return false;
    }
    Exposition page = new Exposition(clock.instant());
    Exposition.Series all = page.unlabelled();
    all.with("major", "1")
        .with("minor", "34")
        .with("git_version", Kubernetes.VERSION)
        .add("kubernetes_build_info", 1);
    addRequests(all);
    addStore(all);
    addProcess(all);
    exchange.send(200, Exposition.CONTENT_TYPE, page.text().getBytes(UTF_8));
    return true;
  }

  private void addRequests(Exposition.Series all) {
    for (Lane lane : Lane.values()) {
      all.with("lane", lane.toString()).add("kemudi_open_requests", traffic.throttle().held(lane));
    }
    traffic
        .counts()
        .forEach(
            (sort, totals) -> {
              Exposition.Series series =
                  all.with("verb", upstreamVerb(sort.verb()))
                      .with("group", sort.group())
                      .with("resource", sort.resource())
                      .with("subresource", sort.subresource());
              totals
                  .byStatus()
                  .forEach(
                      (status, count) ->
                          series
                              .with("code", status.toString())
                              .add("apiserver_request_total", count));
              long count = totals.byStatus().values().stream().mapToLong(Long::longValue).sum();
              series.addTimes(
                  "apiserver_request_duration_seconds",
                  RequestCounts.BOUNDS,
                  totals.within(),
                  count,
                  totals.nanos());
            });
  }

  private static String upstreamVerb(String verb) {
    return switch (verb) {
      case "create" -> "POST";
      case "update" -> "PUT";
      default -> verb.toUpperCase(Locale.ROOT);
    };
  }

  private void addStore(Exposition.Series all) {
    all.add("kemudi_store_revision", store.revision());
    for (String resource :
        kinds.all().stream().map(kind -> kind.type().groupResource()).distinct().toList()) {
      int objects = store.list(resource + "/", "", 0).entries().size();
      if (objects > 0) {
        all.with("resource", resource).add("apiserver_storage_objects", objects);
      }
    }
  }

  private static void addProcess(Exposition.Series all) throws IOException {
    ProcessHandle.Info info = ProcessHandle.current().info();
    info.totalCpuDuration()
        .ifPresent(time -> all.addSeconds("process_cpu_seconds_total", time.toNanos()));
    info.startInstant()
        .ifPresent(start -> all.add("process_start_time_seconds", start.getEpochSecond()));
    if (Files.exists(Path.of("/proc/self/status"))) { // an embedded server may not be on Linux
      addFromProc(all);
    }
    all.add(
        "kemudi_heap_bytes",
        Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
  }

  private static void addFromProc(Exposition.Series all) throws IOException {
    Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .forEach(
            line ->
                all.add(
                    "process_resident_memory_bytes",
                    Long.parseLong(line.replaceAll("\\D", "")) << 10));
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      all.add("process_open_fds", descriptors.count());
    }
  }
}
