package kemudi.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import kemudi.e2e.harness.Browser;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/// Who gets in, and what the page offers them.
@ExtendWith({Clusters.class, Pages.class})
class VisitorsTest {
  @Test
  void aSharedLinkIsReachedAfterSigningInByLink(Page page) {
    String shared = "browse/services?namespace=default&q=apiserver";
    page.open("browse");
    page.signOut();
    page.visit(shared);
    page.shows("main", "Sign in", "sudo kemudi dashboard");

    page.signIn();

    page.lists(".long td a", "kubernetes");
    assertThat(page.browser().driver().getCurrentUrl()).isEqualTo(page.url(shared));
  }

  @Test
  void aViewerSignsInByTokenAndMayNotWrite(Cluster cluster, Page page) {
    Kubectl kubectl = cluster.kubectl().inNewNamespace();
    String namespace = kubectl.namespace();
    kubectl.apply(Cluster.webApp("web", 0));
    kubectl.run(
        "create",
        "rolebinding",
        "viewer",
        "--clusterrole=view",
        "--serviceaccount=" + namespace + ":default");
    page.open("browse");
    page.signOut();

    page.visit("browse/deployments.apps");
    page.rewrite("[name=token]", _ -> "wrong");
    page.press("Sign in");
    page.browser().find("[role=alert]");
    page.rewrite("[name=token]", _ -> kubectl.run("create", "token", "default"));
    page.press("Sign in");

    page.lists(".long td a", "web");
    page.press("web");
    assertThat(Stream.of("Scale", "Restart", "Undo", "Edit", "Delete").map(page::obstacleTo))
        .containsExactly(
            "You may not patch deployments/scale in " + namespace + ".",
            "You may not patch deployments in " + namespace + ".",
            "You may not patch deployments in " + namespace + ".",
            "You may not update deployments in " + namespace + ".",
            "You may not delete deployments in " + namespace + ".");
    page.press("Delete");
    page.shows(".toast", "You may not delete");
    page.lists("dialog");

    // The server refuses what the page did not offer.
    page.visit("browse/deployments.apps/" + namespace + "/web?tab=edit&namespace=" + namespace);
    page.rewrite("textarea", text -> text.replace("replicas: 0", "replicas: 1"));
    page.press("Review changes");
    page.shows("[role=alert]", "forbidden");
    page.press("Cancel");
    page.browser().click("#sidebar a[href*=secrets]");
    page.shows(".empty", "You may not see this", "cannot list");
    assertThat(kubectl.field("deployment/web", "{.spec.replicas}")).isEqualTo("0");
  }

  @Test
  void theKeyboardSkipsToTheContentAndSearches(Page page) {
    page.open("browse");
    page.shows(".kinds", "Deployments", "Routes");
    page.type(Keys.TAB);
    page.lists(":focus", "Skip to the content");
    page.type(Keys.ENTER);
    page.browser().find("main:focus");

    page.type("/", "sts", Keys.ENTER);

    page.lists("h1", "StatefulSets");
  }

  @Test
  void aPhoneHasAMenuAndNoPageWiderThanItself(Page page) {
    Browser browser = page.browser();
    browser.resize(375, 700);
    try {
      page.open("browse/nodes/-/host1");
      page.shows(".facts", "Address");
      for (String place : List.of("browse/nodes", "registry", "settings")) {
        browser.click("[aria-label=Menu]");
        browser.click("#sidebar a[href$='" + place + "']");
        browser.find("main .flush");
        assertThat((Long) browser.script("return document.documentElement.scrollWidth"))
            .as(place)
            .isLessThanOrEqualTo(375);
      }
    } finally {
      browser.resize(1280, 800);
    }
  }
}
