package kemudi.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Browser;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Testnet;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/// What would disturb the shared cluster, or needs an empty one.
@ExtendWith(Clusters.class)
class NewClusterPagesTest {
  /// Shortens doctor's pause between two looks, and counts its runs.
  private static final String HURRY_AND_COUNT =
      """
      const [later, call] = [setTimeout, fetch];
      window.runs = {quick: 0, probing: 0};
      window.setTimeout = (work, delay) => later(work, delay === 30000 ? 100 : delay);
      window.fetch = (url, options) => {
        if (url.includes('/-/doctor')) runs[url.includes('quick') ? 'quick' : 'probing']++;
        return call(url, options);
      };
      """;

  @Test
  void itSaysHowToBeginTakesASettingAndOutlivesARestart(@Testnet.Size(1) Testnet testnet) {
    Cluster cluster = new Cluster(testnet);
    Host server = cluster.server();
    server.kemudi("up", "--no-node").output();
    try (Page page = new Page(cluster)) {
      page.signIn();
      page.shows(".empty", "No apps yet", "sudo kemudi deploy");

      doctorProbesOnlyWhenAskedOrAfterAChange(cluster, page);

      page.visit("settings");
      String range = "#setting-service-node-port-range";
      page.rewrite(range, _ -> "many");
      page.browser().find(range).sendKeys(Keys.ENTER);
      page.shows("[role=alert]", "many");
      page.rewrite(range, _ -> "20000-20100");
      page.browser().find(range).sendKeys(Keys.ENTER);
      page.shows(".notice", "Saved.");
      assertThat(server.kemudi("config", "get", "service-node-port-range").output())
          .isEqualTo("20000-20100");

      cluster.kubectl().run("create", "secret", "generic", "before");
      page.visit("browse/secrets?namespace=default");
      page.lists(".long td a", "before");
      server.kemudi("config", "set", "public-address", "cluster.test").output();
      String fingerprint = fingerprint(server);
      server.killDaemon();
      page.shows(".connection", "Reconnecting");
      page.lists(".long td a", "before");
      server.kemudi("up", "--no-node").output();
      cluster.kubectl().run("delete", "secret", "before");
      cluster.kubectl().run("create", "secret", "generic", "after");
      page.lists(".long td a", "after");
      page.lists(".connection", "");
      assertThat(fingerprint(server)).isEqualTo(fingerprint);
      assertThat(page.browser().problems()).isEmpty();
    }
  }

  private static String fingerprint(Host server) {
    return JsonReader.readObject(server.kemudi("dashboard", "-o", "json").output())
        .string("fingerprint");
  }

  private static void doctorProbesOnlyWhenAskedOrAfterAChange(Cluster cluster, Page page) {
    Browser browser = page.browser();
    page.visit("browse?namespace=default");
    browser.script(HURRY_AND_COUNT);
    browser.click("#sidebar a[href^='/dashboard/?']");
    browser.eventually(
        () -> assertThat((Long) browser.script("return runs.quick")).isGreaterThan(3));
    assertThat(browser.script("return runs.probing")).isEqualTo(1L);

    page.press("Run doctor");
    browser.eventually(() -> assertThat(browser.script("return runs.probing")).isEqualTo(2L));

    cluster.kubectl().run("create", "service", "clusterip", "lost", "--tcp=80");
    page.shows(".finding", "service/lost");
  }
}
