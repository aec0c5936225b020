package kemudi.bench;

import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import kemudi.e2e.harness.Browser;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Kubectl;

/// How soon the first page and a list of 5,000 pods are on the screen.
final class DashboardHeat {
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

  private final Trial trial;
  private final Browser browser;
  private final String home;

  private DashboardHeat(Trial trial, Browser browser, String home) {
    this.trial = trial;
    this.browser = browser;
    this.home = home;
  }

  static void run(Trial trial) {
    Cluster cluster = Cluster.start(trial.testnet());
    cluster.kubectl().apply(Cluster.webApp("shop", 2));
    cluster.kubectl().awaitRollout("deployment/shop");
    try (Browser browser = new Browser(cluster.outside())) {
      browser.signIn(cluster.server());
      browser.find("#sidebar");
      browser
          .driver()
          .executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", STOPWATCH));
      String home = "https://" + cluster.server().address() + ":6443/dashboard/";
      DashboardHeat heat = new DashboardHeat(trial, browser, home);
      heat.firstPage();
      heat.longList("browse/pods?namespace=" + makePods(cluster));
    }
  }

  private void firstPage() {
    report(
        "first page, nothing cached",
        () -> {
          browser.driver().executeCdpCommand("Network.clearBrowserCache", Map.of());
          return load("", "first");
        });
  }

  private void longList(String path) {
    report("5,000 pods, first rows", () -> load(path, "rows"));
    report("5,000 pods, all", () -> load(path, "all"));
    report(
        "5,000 pods, a search",
        () -> {
          load(path, "all");
          return (Long) browser.script(SEARCH);
        });
  }

  private long load(String path, String moment) {
    browser.open("about:blank");
    browser.open(home + path);
    return (Long) browser.script("return times[arguments[0]]", moment);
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

  private void report(String what, LongSupplier milliseconds) {
    long[] times = LongStream.generate(milliseconds).limit(RUNS).sorted().toArray();
    trial.report(what + ", median", (double) times[RUNS / 2], "ms");
    trial.report(what + ", slowest", (double) times[RUNS - 1], "ms");
  }
}
