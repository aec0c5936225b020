package kemudi.e2e.builds;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class DeployTest {
  @Test
  void aFolderBecomesAUrlThatFollowsChangesAndSurvivesABrokenOne(Cluster cluster) {
    Workshop shop = Workshop.in(cluster);
    Host server = cluster.server();
    String folder = "/var/lib/" + shop.kubectl().namespace() + "/My Shop";
    String dockerfile =
        "FROM " + Cluster.BUSYBOX + "\nCOPY . /www\nEXPOSE 9000\nCMD httpd -f -p 9000 -h /www\n";
    server.write(folder + "/Dockerfile", dockerfile);
    server.write(folder + "/.dockerignore", "secret\n");
    server.write(folder + "/secret", "hush");
    server.write(folder + "/index.html", "one");

    String url = shop.deploy(folder).output();
    assertThat(cluster.outside().fetch(url)).isEqualTo("one");
    assertThat(cluster.outside().tryFetch(url + "/secret").error()).contains("404");

    server.write(folder + "/index.html", "two");
    assertThat(shop.deploy(folder).output()).isEqualTo(url);
    assertThat(cluster.outside().fetch(url)).isEqualTo("two");

    server.write(folder + "/Dockerfile", dockerfile + "RUN exit 7\n");
    assertThat(shop.deploy(folder).error()).contains("my-shop-3 is Failed", "exit status 7");
    assertThat(cluster.outside().fetch(url)).isEqualTo("two");
    shop.kubectl().run("delete", "all", "--selector", "app=my-shop", "--wait=false");
  }

  @Test
  void aGitUrlWithABuilderAndThenItsImage(Cluster cluster) {
    Workshop shop = Workshop.in(cluster);
    shop.commit("echo from git >index.html");

    String url =
        shop.deploy(shop.url() + "#main", "--name", "built", "--builder", Workshop.BUILDER)
            .output();
    assertThat(cluster.outside().fetch(url)).isEqualTo("from git");

    String again =
        shop.deploy("localhost:5000/" + shop.kubectl().namespace() + "/built", "--name", "plain")
            .output();
    assertThat(cluster.outside().fetch(again)).isEqualTo("from git");

    assertThat(shop.deploy(Cluster.BUSYBOX).error()).contains("--port");
    shop.kubectl().run("create", "service", "clusterip", "busybox", "--tcp=80");
    assertThat(shop.deploy(Cluster.BUSYBOX, "--port", "80").error()).contains("did not make it");
    shop.kubectl().run("delete", "deployments,services", "--all", "--wait=false");
  }
}
