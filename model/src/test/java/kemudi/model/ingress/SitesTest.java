package kemudi.model.ingress;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressClass;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SitesTest {
  private static final IngressClasses CLASSES =
      new IngressClasses(
          Stream.of(
                  "{metadata: {name: kemudi, annotations: {%s: 'true'}}, spec: {controller: %s}}"
                      .formatted(IngressClasses.DEFAULT_MARK, IngressClasses.CONTROLLER),
                  "{metadata: {name: nginx}, spec: {controller: k8s.io/ingress-nginx}}")
              .map(text -> IngressClass.TYPE.view(YamlReader.readObject(text)))
              .toList());
  private static final String WEB = "{service: {name: web, port: {number: 80}}}";

  private final List<Ingress> ingresses = new ArrayList<>();
  private final List<Route> routes = new ArrayList<>();

  /// Each object is younger than those before it.
  private JsonObject object(String key, String annotations, String spec) {
    return YamlReader.readObject(
        "{metadata: {namespace: %s, name: %s, creationTimestamp: '%s', annotations: {%s}}, spec: {%s}}"
            .formatted(
                key.split("/", 2)[0],
                key.split("/", 2)[1],
                Instant.ofEpochSecond(ingresses.size() + routes.size()),
                annotations,
                spec));
  }

  private void ingress(String key, String annotations, String spec) {
    ingresses.add(Ingress.TYPE.view(object(key, annotations, spec)));
  }

  private static String rules(String... places) {
    return Stream.of(places)
        .map(place -> place.split("/", 2))
        .map(
            sides ->
                "{host: '%s', http: {paths: [{path: '/%s', pathType: Prefix, backend: %s}]}}"
                    .formatted(sides[0], sides[1], WEB))
        .collect(joining(", ", "rules: [", "]"));
  }

  private Sites decide() {
    return Sites.of(ingresses, routes, CLASSES, new Settings(Map.of()));
  }

  private List<String> served() {
    return decide().served().stream()
        .map(site -> site.place() + " " + site.upstream().source().key())
        .toList();
  }

  private Verdict verdict(String name) {
    return decide().verdicts().entrySet().stream()
        .filter(each -> each.getKey().key().name().equals(name))
        .findFirst()
        .orElseThrow()
        .getValue();
  }

  @Test
  void aHostBelongsToOneNamespaceAndAPathToItsOldestObject() {
    ingress("z/first", "", rules("a.test/"));
    ingress("z/solver", "", rules("a.test/acme", "a.test/"));
    ingress("b/thief", "", rules("a.test/x", "b.test/"));
    routes.add(Route.TYPE.view(object("b/route", "", "host: a.test, path: /y, to: {name: web}")));
    assertThat(served())
        .containsExactly("a.test/ z/first", "a.test/acme z/solver", "b.test/ b/thief");
    assertThat(verdict("solver").warnings())
        .singleElement()
        .asString()
        .contains("Ingress z/first already has a.test/");
    assertThat(verdict("thief").refusal()).isEmpty();
    assertThat(verdict("route").refusal())
        .get()
        .asString()
        .contains("HostAlreadyClaimed")
        .doesNotContain("z/");
  }

  @Test
  void aLateClaimLosesHoweverOldItsObjectIs() {
    ingress("a/old", Claim.ANNOTATION + ": 'a.test=2030-01-01T00:00:00Z'", rules("a.test/"));
    ingress("b/young", "", rules("a.test/"));
    assertThat(served()).containsExactly("a.test/ b/young");
  }

  @Test
  void aWildcardHoldsTheNamesThatWereFreeExceptInTheSharedDomain() {
    ingress("b/before", "", rules("before.w.test/"));
    ingress("a/wild", "", rules("*.w.test/", "*.apps.localhost/"));
    ingress("b/after", "", rules("after.w.test/", "before.w.test/more", "x.apps.localhost/"));
    assertThat(served())
        .containsExactly(
            "before.w.test/ b/before",
            "*.w.test/ a/wild",
            "*.apps.localhost/ a/wild",
            "before.w.test/more b/after",
            "x.apps.localhost/ b/after");
  }

  @Test
  void aDefaultBackendTakesWhatNoRuleDoes() {
    ingress("a/both", "", rules("a.test/x", "b.test/x") + ", defaultBackend: " + WEB);
    ingress("a/root", "", rules("b.test/"));
    ingress("b/strays", "", "defaultBackend: " + WEB);
    assertThat(served())
        .containsExactly(
            "a.test/x a/both",
            "b.test/x a/both",
            "b.test/ a/root",
            "a.test/ a/both",
            "*/ b/strays");
  }

  @Test
  void onlyOurClassIsServedAndOnlyWhileTheDoorIsOn() {
    ingress("a/theirs", "kubernetes.io/ingress.class: nginx", rules("a.test/"));
    ingress("a/typo", "", "ingressClassName: nope, " + rules("b.test/"));
    ingress("b/ours", "", "ingressClassName: kemudi, " + rules("a.test/"));
    assertThat(served()).containsExactly("a.test/ b/ours");
    assertThat(ingresses.stream().flatMap(each -> CLASSES.missingFor(each).stream()))
        .singleElement()
        .asString()
        .contains("\"nope\"", "kemudi, nginx");
    assertThat(Sites.of(ingresses, routes, CLASSES, new Settings(Map.of("ingress", "other"))))
        .isEqualTo(Sites.NONE);
  }

  @Test
  void aSecretIsUsedOnlyForHostsThatItsNamespaceMayServe() {
    ingress(
        "a/one",
        "",
        rules("a.w.test/")
            + ", tls: [{hosts: ['*.w.test'], secretName: wild}, {hosts: [x.test], secretName: idle}]");
    ingress("b/two", "", rules("b.w.test/") + ", tls: [{secretName: all}]");
    ingress(
        "c/thief",
        "",
        rules("/", "a.w.test/") + ", tls: [{hosts: [a.w.test], secretName: stolen}]");
    ingress(
        "d/shut",
        "nginx.ingress.kubernetes.io/auth-url: x",
        rules("d.test/") + ", tls: [{secretName: shut}]");
    assertThat(decide().certificates()).containsOnlyKeys("a.w.test", "b.w.test");
    assertThat(decide().secrets())
        .containsExactlyInAnyOrder(new ObjectKey("a", "wild"), new ObjectKey("b", "all"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      nginx.ingress.kubernetes.io/auth-type: basic | AccessRuleNotHonoured
      nginx.ingress.kubernetes.io/server-snippet: x | AccessRuleNotHonoured
      nginx.ingress.kubernetes.io/whitelist-source-range: office | AccessRuleNotHonoured
      traefik.ingress.kubernetes.io/router.middlewares: x | AccessRuleNotHonoured
      traefik.ingress.kubernetes.io/router.entrypoints: vpn | AccessRuleNotHonoured
      traefik.frontend.auth.basic: x | AccessRuleNotHonoured
      kemudi/allowlist: 10.0.0.0/8 | AccessRuleNotHonoured
      nginx.ingress.kubernetes.io/enable-modsecurity: "false" | AnnotationIgnored
      nginx.ingress.kubernetes.io/affinity: cookie | AnnotationIgnored
      nginx.ingress.kubernetes.io/proxy-body-size: big | AnnotationIgnored
      nginx.ingress.kubernetes.io/whitelist-source-range: "0.0.0.0/0,::/0" | ''
      traefik.ingress.kubernetes.io/router.entrypoints: websecure | ''
      cert-manager.io/cluster-issuer: auth | ''
      """)
  void annotationsThatAreNotHonouredWarnOrCloseThePath(String annotation, String reason) {
    ingress("a/web", annotation, rules("a.test/admin"));
    assertThat(verdict("web").findings().stream().map(Verdict.Finding::reason).collect(joining()))
        .isEqualTo(reason);
    assertThat(decide().served().getFirst().upstream().handling().closed())
        .isEqualTo(reason.startsWith("Access"));
  }

  @ParameterizedTest
  @CsvSource({
    "nginx.ingress.kubernetes.io/proxy-read-timeout, 90, PT1M30S",
    "haproxy.router.openshift.io/timeout, 90, PT0.09S",
    "kemudi/timeout, 999999999d, PT576H"
  })
  void aTimeHasItsAuthorsUnit(String key, String value, Duration time) {
    assertThat(new Annotations(Map.of(key, value), false).handling().timeout()).contains(time);
  }
}
