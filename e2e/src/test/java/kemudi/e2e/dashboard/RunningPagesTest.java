package kemudi.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/// The pages that need something to run: an app, a pod, an image and a build.
@ExtendWith({Clusters.class, Pages.class})
class RunningPagesTest {
  private Kubectl kubectl;

  @BeforeEach
  void makeNamespace(Cluster cluster) {
    kubectl = cluster.kubectl().inNewNamespace();
  }

  @AfterEach
  void deleteNamespace() {
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
  }

  @Test
  void theFirstPageLeadsToTheBrokenHopAndItsFixMendsIt(Cluster cluster, Page page) {
    kubectl.apply(Cluster.webApp("shop", 1).replace("targetPort: http", "targetPort: htp"));
    kubectl.run("create", "ingress", "shop", "--rule=" + kubectl.namespace() + ".test/*=shop:80");
    kubectl.awaitRollout("deployment/shop");

    page.open("?namespace=" + kubectl.namespace());
    page.shows(".nodes", "host1", "Ready", "Memory");
    page.shows(".short", "shop", kubectl.namespace() + ".test");
    page.shows(".finding", "service/shop", "htp");
    page.press("Show the path →");

    page.browser().find(".stop.broken[data-stop='service/shop']");
    page.lists(".at-fault h3", "Service");
    page.browser().find(".wires .broken");
    page.shows(".stop.sound", "shop-", "host1");
    page.shows(".finding", "port-name-unknown", "\"htp\"");
    String fix = page.browser().text(".finding .command code");
    cluster.server().sh("export KUBECONFIG=$1; " + fix, kubectl.kubeconfig()).output();
    page.browser()
        .eventually(
            () -> {
              page.press("Run doctor");
              assertThat(page.texts(".stop.sound")).hasSize(4);
            });
    page.lists(".finding");
  }

  @Test
  void aPodHasAFollowedLogATerminalAndPlots(Page page) {
    String markup = "<img src=x onerror=alert(1)><b>bold</b>";
    kubectl.run(
        "run",
        "talker",
        "--image=" + Cluster.BUSYBOX,
        "--",
        "sh",
        "-c",
        "trap exit TERM; echo '" + markup + "'; touch /tmp/said; tail -f /tmp/said & wait");
    page.open(kubectl, "pods", "talker?tab=logs");
    page.lists(".log > *", markup);
    kubectl.exec("talker", "sh", "-c", "echo later >>/tmp/said").output();
    page.lists(".log > *", markup, "later");
    page.lists("main img, main b");
    page.type("/", "later");
    page.lists(".log > :not([hidden])", "later");

    page.shows(".heading", "Running");
    page.press("Terminal");
    page.press("Connect");
    page.shows(".toolbar", "Connected");
    page.browser().find(".xterm textarea:focus");
    // A colour of 24 bits is what xterm.js writes as an inline style.
    page.type("printf '\\033[38;2;1;2;3m%s\\033[0m\\n' sum$((6*7))", Keys.ENTER);
    page.lists(".xterm-rows [style*='rgb(1, 2, 3)']", "sum42");
    page.type("exit", Keys.ENTER);
    page.shows(".toolbar", "The shell has ended.");

    page.press("Usage");
    page.browser()
        .eventually(
            () ->
                assertThat(page.browser().text(".plot + .plot strong")).matches("[\\d.]+ [KM]iB"));
  }

  @Test
  void anImageShowsItsLayersAndPodsAndIsDeleted(Cluster cluster, Page page) {
    String repository = kubectl.namespace() + "/web";
    String image = "localhost:5000/" + repository + ":1";
    cluster.server().crane("mutate", Cluster.BUSYBOX, "--env=A=b", "--tag=" + image).output();
    kubectl.run(
        "run",
        "user",
        "--image=" + image,
        "--restart=Never",
        "--",
        "sh",
        "-c",
        "trap exit TERM; sleep 600 & wait");
    kubectl.run("wait", "--for=condition=Ready", "pod/user", "--timeout=120s");

    page.open("registry?q=" + kubectl.namespace());
    page.shows(".short", "1 pod");
    page.press(repository);
    page.shows("main", "user", "linux/", "Layers", "MiB", image);
    page.press("Delete");
    page.shows("dialog", "It is run by 1 pod.");
    page.answer("Delete");

    page.lists("h1", "Registry");
    assertThat(cluster.server().crane("manifest", image).succeeded()).isFalse();
  }

  @Test
  void anImageOfSeveralPlatformsShowsEach(Cluster cluster, Page page) {
    String image = "localhost:5000/" + kubectl.namespace() + "/both";
    Host server = cluster.server();
    for (String machine : List.of("amd64", "arm64")) {
      server
          .crane(
              "mutate",
              Cluster.BUSYBOX,
              "--set-platform=linux/" + machine,
              "--workdir=/on-" + machine,
              "--tag=" + image + ":" + machine)
          .output();
    }
    server
        .crane(
            "index", "append", "-m", image + ":amd64", "-m", image + ":arm64", "-t", image + ":all")
        .output();

    page.open("registry/" + kubectl.namespace() + "/both");
    page.press("all");
    page.lists(".facts option", "linux/amd64", "linux/arm64");
    page.browser().click(".facts option:last-child");
    page.shows(".facts", "/on-arm64");
    page.browser().click(".facts option:first-child");
    page.shows(".facts", "/on-amd64");
  }

  @Test
  void aRunningBuildIsCancelled(Page page) {
    kubectl.apply(
        """
        apiVersion: build.openshift.io/v1
        kind: BuildConfig
        metadata: {name: slow}
        spec:
          source: {dockerfile: "FROM %s\\nRUN echo begun: $((6*7)); sleep 600"}
          strategy: {type: Docker}
        """
            .formatted(Cluster.BUSYBOX));
    page.open("builds?namespace=" + kubectl.namespace());
    page.press("Start a build");
    page.shows(".log", "begun: 42");

    page.press("Cancel the build");

    page.shows(".heading", "Cancelled");
    assertThat(page.texts("main button")).doesNotContain("Cancel the build");
  }

  @Test
  void aBuildIsStartedFollowedAndStartedAgain(Page page) {
    kubectl.apply(
        """
        apiVersion: build.openshift.io/v1
        kind: BuildConfig
        metadata: {name: docs}
        spec:
          source: {dockerfile: "FROM %s\\nRUN echo pages: $((6*7))"}
          strategy: {type: Docker}
        """
            .formatted(Cluster.BUSYBOX));
    page.open("builds?namespace=" + kubectl.namespace());
    page.shows(".empty", "No builds yet");

    page.press("Start a build");
    page.lists("h1", "docs-1");
    page.shows(".log", "pages: 42");
    page.shows(".heading", "Complete");
    page.press("Start again");
    page.lists("h1", "docs-2");

    page.visit("builds?sort=Name&namespace=" + kubectl.namespace());
    page.lists(".long td a", "docs-1", "docs-2");
  }
}
