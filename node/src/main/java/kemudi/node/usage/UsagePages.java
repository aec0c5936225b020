package kemudi.node.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.http.Exposition;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.Timers;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.plan.Report;
import kemudi.node.runtime.Cgroups;
import kemudi.node.runtime.Footprint;
import kemudi.node.runtime.RuntimeFailure;

/// Answers under `/metrics` and `/stats` on the node's port.
public final class UsagePages {
  private final Timers timers;
  private final Path data;
  private final Sampler sampler;
  private final Supplier<Map<String, Footprint>> layers;
  private final CpuHistory history = new CpuHistory();

  /// `layers` gives what each container has written, by its id.
  public UsagePages(
      NodeContext context,
      Cgroups cgroups,
      Supplier<List<Report>> reports,
      Supplier<Map<String, Footprint>> layers) {
    this.timers = context.timers();
    this.data = context.layout().data();
    this.sampler = new Sampler(context.name(), cgroups.reader(), cgroups, reports, timers);
    this.layers = layers;
  }

  /// Takes a GET from a caller who may make it.
  public void serve(Exchange exchange) throws IOException, InterruptedException {
    switch (exchange.path().replaceFirst("/$", "")) {
      case "/metrics" -> send(exchange, ResourceMetrics.ofAgent(sample()));
      case "/metrics/resource" -> send(exchange, ResourceMetrics.of(sample()));
      case "/metrics/cadvisor" -> send(exchange, CadvisorMetrics.of(sample(), disk()));
      case "/stats/summary" -> {
        boolean brief =
            exchange.parameters().getOrDefault("only_cpu_and_memory", List.of()).contains("true");
        Summary summary = summary(brief ? Optional.empty() : Optional.of(disk()));
        exchange.send(200, "application/json", JsonWriter.bytes(summary.json()));
      }
      default -> throw ApiException.of(404, "NotFound", "404 page not found");
    }
  }

  private static void send(Exchange exchange, Exposition page) {
    exchange.send(200, Exposition.CONTENT_TYPE, page.text().getBytes(UTF_8));
  }

  private Sample sample() {
    Duration now = timers.elapsed();
    Sample sample = sampler.take();
    history.add(now, sample.groups());
    return sample;
  }

  /// A rate takes two samples, so the first to ask after a quiet time waits for the second.
  private Summary summary(Optional<Disk> disk) throws InterruptedException {
    while (true) {
      Optional<CpuHistory.Rates> rates = history.rates(timers.elapsed());
      Sample sample = sample();
      if (rates.isPresent()) {
        return new Summary(sample, rates.get(), disk);
      }
      CountDownLatch waited = new CountDownLatch(1);
      var _ = timers.after(CpuHistory.SHORTEST, waited::countDown);
      waited.await();
    }
  }

  private Disk disk() throws IOException {
    try {
      return Disk.holding(data, layers.get());
    } catch (RuntimeFailure _) {
      return Disk.holding(data, Map.of()); // the rest is wanted most when the runtime is down
    }
  }
}
