package kemudi.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.InstantSource;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.json.JsonObject;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/// Lists of any kind, and changes to their objects.
@ExtendWith({Clusters.class, Pages.class})
class ObjectPagesTest {
  private Kubectl kubectl;

  @BeforeEach
  void makeNamespace(Cluster cluster) {
    kubectl = cluster.kubectl().inNewNamespace();
  }

  @Test
  void aListIsLiveSearchedAndHoldsOnlyTheRowsInView(Page page) {
    page.open("browse/secrets?namespace=" + kubectl.namespace());
    page.shows(".empty", "kubectl create secret generic");

    kubectl
        .attemptWithInput(
            IntStream.rangeClosed(1, 300)
                .mapToObj(
                    "---\n{apiVersion: v1, kind: Secret, metadata: {name: key-%d}}\n"::formatted)
                .collect(Collectors.joining()),
            "create",
            "--validate=false",
            "--filename=-")
        .output();
    page.shows(".toolbar", "300 Secrets");
    page.browser().driver().navigate().refresh();
    page.shows(".toolbar", "300 Secrets");
    assertThat(page.texts(".long td a")).startsWith("key-1", "key-2").hasSizeLessThan(60);
    page.browser().script("document.querySelector('.scroller').scrollTop = 1e6");
    page.shows(".long", "key-300");

    page.type("/", "KEY-27");
    page.shows(".toolbar", "11 of 300");
    kubectl.run("delete", "secret", "key-27");
    page.shows(".toolbar", "10 of 299");
    page.press("Name");
    page.press("Name");
    page.browser()
        .eventually(
            () -> {
              assertThat(page.texts(".long td a")).startsWith("key-279");
              assertThat(page.browser().driver().getCurrentUrl()).endsWith("&q=KEY-27&sort=-Name");
            });
  }

  @Test
  void aFaultyLinkSaysSoAndPutsNothingIntoACommand(Page page) {
    page.open("browse/secrets?namespace=shop;reboot");
    page.lists("h1", "No such namespace");
    page.lists("main .command");

    page.visit("browse/%E0");
    page.shows("main", "The cluster has no kind %E0.");
  }

  @Test
  void anEditShowsItsDifferenceAndIsCombinedWithAnothers(Page page) {
    kubectl.run(
        "create",
        "configmap",
        "shop",
        "--from-literal=colour=red",
        "--from-literal=size=small",
        "--from-literal=notes=one\ntwo\n");
    page.open(kubectl, "configmaps", "shop");
    page.press("Edit");
    assertThat(page.browser().find("textarea").getDomProperty("value"))
        .contains("  notes: |\n    one\n    two\n");
    page.rewrite("textarea", text -> text.replace("data:", "dada:"));
    page.press("Review changes");
    page.shows("[role=alert]", "dada");
    page.rewrite("textarea", text -> text.replace("dada:", "data:").replace("red", "blue"));
    page.press("Review changes");
    page.lists(".diff del", "  colour: red");
    page.lists(".diff ins", "  colour: blue");

    kubectl.run(
        "patch",
        "configmap",
        "shop",
        "--patch={\"data\":{\"colour\":\"green\",\"size\":\"large\"}}");
    page.press("Save");

    page.shows(".notice", "Someone else changed shop", "You both changed data.colour.");
    page.lists(".diff ins", "  colour: green", "  size: large");
    assertThat(kubectl.field("configmap/shop", "{.data.colour}")).isEqualTo("green");
    page.press("Combine and review");
    page.press("Save");
    page.shows(".numbered", "colour: blue");
    assertThat(kubectl.field("configmap/shop", "{.data.colour} {.data.size}"))
        .isEqualTo("blue large");
  }

  @Test
  void aDeploymentIsScaledRestartedUndoneAndDeleted(Page page) {
    String restarted = "{.spec.template.metadata.annotations}";
    kubectl.apply(Cluster.webApp("web", 0));
    page.open(kubectl, "deployments.apps", "web");

    page.press("Restart");
    page.answer("Restart");
    assertThat(kubectl.field("deployment/web", restarted)).contains("restartedAt");
    page.shows(".facts", "revision: 2");
    page.press("Undo");
    page.answer("Undo");
    assertThat(kubectl.field("deployment/web", restarted)).isEmpty();

    page.press("Scale");
    page.browser().find("dialog input:focus");
    page.type("1", Keys.ENTER);
    page.shows(".facts", "1 of 1 ready");
    page.shows(".short", "ScalingReplicaSet");

    page.press("Delete");
    page.answer("Cancel");
    assertThat(kubectl.run("get", "deployments", "--output=name")).contains("web");
    page.press("Delete");
    page.answer("Delete");
    page.lists("h1", "Deployments");
    assertThat(kubectl.run("get", "deployments", "--output=name")).isEmpty();
  }

  @Test
  void pastedYamlMakesACustomKindThatIsListedWithItsColumns(Page page) {
    String group = kubectl.namespace() + ".example.com";
    String manifests =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: coupons.%1$s}
        spec:
          group: %1$s
          scope: Namespaced
          names: {kind: Coupon, plural: coupons}
          versions:
          - name: v1
            served: true
            storage: true
            additionalPrinterColumns: [{name: Offer, type: string, jsonPath: .spec.offer}]
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
        ---
        apiVersion: %1$s/v1
        kind: Coupon
        metadata: {name: winter, annotations: {note: "<img src=x>"}}
        spec: {offer: "<b>half</b>"}
        """
            .formatted(group);
    try {
      page.open("apply?namespace=" + kubectl.namespace());
      page.rewrite("textarea", _ -> manifests.replace("scope: Namespaced", "scope: Everywhere"));
      page.press("Review");
      page.shows(".result", "refused", "spec.scope");
      assertThat(page.obstacleTo("Apply")).contains("would refuse 1 object");
      page.press("Back to the text");
      page.rewrite("textarea", _ -> manifests);
      page.press("Review");
      page.press("Apply");
      page.shows(".notice", "Applied 2 objects.");

      page.press("winter");
      page.shows(".facts", "<b>half</b>", "note: <img src=x>");
      page.press("Coupons");
      page.shows(".long", "Offer", "winter", "<b>half</b>");
      page.lists("main b, main img");
    } finally {
      page.browser().open("about:blank");
      kubectl.run("delete", "crd", "coupons." + group, "--ignore-not-found");
    }
  }

  @Test
  void aSecretsValuesAreNowhereInThePageUntilAskedFor(Page page) {
    String[] password = {"correct-horse", "Y29ycmVjdC1ob3JzZQ=="};
    kubectl.apply(
        "---\n{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: correct-horse}}");
    page.open(kubectl, "secrets", "db");
    page.shows(".entry", "password");
    assertThat(page.source()).doesNotContain(password);
    page.press("Show");
    page.shows(".entry", password[0]);

    page.press("YAML");
    page.shows(".numbered", "last-applied-configuration", "(hidden)");
    assertThat(page.source()).doesNotContain(password);
    page.browser().click("main [type=checkbox]");
    page.shows(".numbered", password);

    page.press("Edit");
    page.rewrite("textarea", text -> text + "stringData: {user: shop}\n");
    assertThat(page.source()).doesNotContain(password);
    page.press("Review changes");
    page.shows(".diff ins", "user:", "(hidden, new value)");
    assertThat(page.source()).doesNotContain(password).doesNotContain("c2hvcA==");
    page.press("Save");
    page.shows(".numbered", "user:");
    assertThat(kubectl.field("secret/db", "{.data.password} {.data.user}"))
        .isEqualTo(password[1] + " c2hvcA==");
  }

  @Test
  void aRoutesKeyIsHiddenAlsoAfterAnEditTakesItOut(Page page) {
    Identity site =
        CertificateAuthority.create("shop", InstantSource.system())
            .server(Subject.of("shop"), List.of("shop.test"));
    String key = site.key().lines().toList().get(2);
    kubectl.apply(
        """
        apiVersion: route.openshift.io/v1
        kind: Route
        metadata: {name: shop}
        spec: {to: {name: shop}, tls: %s}
        """
            .formatted(
                JsonObject.of("termination", "edge")
                    .with("certificate", site.certificate())
                    .with("key", site.key())));
    try {
      page.open(kubectl, "routes.route.openshift.io", "shop?tab=yaml");
      page.shows(".numbered", "key: \"(hidden)\"");
      assertThat(page.source()).doesNotContain(key);
      page.browser().click("main [type=checkbox]");
      page.shows(".numbered", key);

      page.press("Edit");
      page.rewrite(
          "textarea",
          text -> text.replaceAll("(?s)    certificate: .*key: \"\\(hidden\\)\"\n", ""));
      page.press("Review changes");
      page.shows(".diff del", "key: \"(hidden)\"");
      assertThat(page.source()).doesNotContain(key);
      page.press("Save");
      page.shows(".numbered", "termination: edge");
      assertThat(page.source()).doesNotContain(key);
      assertThat(kubectl.field("route/shop", "{.spec.tls.key}")).isEmpty();
      assertThat(kubectl.field("route/shop", "{.metadata.annotations}")).doesNotContain("(hidden)");
    } finally {
      kubectl.run("delete", "route", "shop");
    }
  }
}
