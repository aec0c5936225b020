package kemudi.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import kemudi.e2e.harness.Browser;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;

/// Prints how soon the first page and a list of 5,000 pods are on the screen. It runs only when
/// named: `./check e2e DashboardBenchmark`.
class DashboardBenchmark {
  private static final int RUNS = 9;
  private static final int PODS = 5000;

  /// Runs before the page's own scripts. `shown` gives the time, since navigation began, at which
  /// the first frame with a text in an element had been drawn.
  private static final String STOPWATCH =
      """
      window.shown = (selector, text) => new Promise(done => {
        const look = () => document.querySelector(selector)?.textContent.match(text)
          ? setTimeout(() => done(Math.round(performance.now()))) : requestAnimationFrame(look);
        requestAnimationFrame(look);
      });
      window.times = location.pathname.endsWith('/pods')
        ? {rows: shown('.long tbody', /pod-/), all: shown('.toolbar', /5,000 Pods$/)}
        : {first: shown('.page', /shop.*host1/)};
      """;

  private static final String SEARCH =
      """
      const box = document.querySelector('[type=search]'), from = performance.now();
      box.value = 'pod-4321';
      box.dispatchEvent(new Event('input'));
      return shown('.toolbar', /1 of 5,000/).then(time => Math.round(time - from));
      """;

  @Test
  void measure() {
    try (Testnet testnet = new Testnet(1)) {
      Cluster cluster = Cluster.start(testnet);
      cluster.kubectl().apply(Cluster.webApp("shop", 2));
      cluster.kubectl().awaitRollout("deployment/shop");
      try (Page page = new Page(cluster)) {
        Browser browser = page.browser();
        page.open("browse");
        browser
            .driver()
            .executeCdpCommand(
                "Page.addScriptToEvaluateOnNewDocument", Map.of("source", STOPWATCH));
        print(
            "first page, nothing cached",
            () -> {
              browser.driver().executeCdpCommand("Network.clearBrowserCache", Map.of());
              return load(page, "", "first");
            });

        String list = "browse/pods?namespace=" + makePods(cluster);
        print("5,000 pods, first rows", () -> load(page, list, "rows"));
        print("5,000 pods, all", () -> load(page, list, "all"));
        print(
            "5,000 pods, a search",
            () -> {
              load(page, list, "all");
              return (Long) browser.script(SEARCH);
            });
        assertThat(page.texts(".long td a")).containsExactly("pod-4321");
      }
    }
  }

  private static long load(Page page, String path, String moment) {
    page.browser().open("about:blank");
    page.visit(path);
    return (Long) page.browser().script("return times[arguments[0]]", moment);
  }

  /// They name no scheduler that runs, so they cost the machine nothing. Returns their namespace.
  private static String makePods(Cluster cluster) {
    Kubectl kubectl = cluster.kubectl().inNewNamespace();
    String pod =
        """
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: pod-%d, labels: {app: crowd}}
        spec: {schedulerName: none, containers: [{name: main, image: busybox}]}
        """;
    for (int first = 0; first < PODS; first += 500) {
      String batch =
          IntStream.range(first, first + 500)
              .mapToObj(pod::formatted)
              .collect(Collectors.joining());
      kubectl.attemptWithInput(batch, "create", "--validate=false", "--filename=-").output();
    }
    return kubectl.namespace();
  }

  private static void print(String what, LongSupplier milliseconds) {
    long[] times = LongStream.generate(milliseconds).limit(RUNS).sorted().toArray();
    System.out.printf(
        "%s: median %d ms, slowest %d ms, of %d%n", what, times[RUNS / 2], times[RUNS - 1], RUNS);
  }
}
