package kemudi.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/// What would disturb the shared cluster, or needs an empty one.
@ExtendWith(Clusters.class)
class NewClusterPagesTest {
  @Test
  void itSaysHowToBeginTakesASettingAndOutlivesARestart(@Testnet.Size(1) Testnet testnet) {
    Cluster cluster = new Cluster(testnet);
    Host server = cluster.server();
    server.kemudi("up", "--no-node").output();
    try (Page page = new Page(cluster)) {
      page.signIn();
      page.shows(".empty", "No apps yet", "sudo kemudi deploy");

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
      server.killDaemon();
      page.shows(".connection", "Reconnecting");
      page.lists(".long td a", "before");
      server.kemudi("up", "--no-node").output();
      cluster.kubectl().run("delete", "secret", "before");
      cluster.kubectl().run("create", "secret", "generic", "after");
      page.lists(".long td a", "after");
      page.lists(".connection", "");
      assertThat(page.browser().problems()).isEmpty();
    }
  }
}
