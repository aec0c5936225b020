package kemudi.server.auth.oidc;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.authentication.TokenReview;
import kemudi.model.api.authentication.TokenReviewSpec;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.PatchType;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.settings.Settings;
import kemudi.server.TestServer;
import kemudi.server.auth.Callers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OidcTest {
  @AutoClose private static final Lifecycle parts = new Lifecycle();
  private static final TestServer server = parts.own(TestServer.api());
  private static final MockIssuer issuer = parts.own(new MockIssuer(server.context().vertx()));
  private static final String ANA = "ana [dev, system:authenticated]";

  @BeforeEach
  void configure() {
    server.client().delete(ConfigMap.TYPE, Settings.KEY, DeleteOptions.EMPTY);
    server
        .client()
        .create(
            ConfigMap.TYPE
                .named(Settings.KEY)
                .putInData("oidc-issuer", issuer.url())
                .putInData("oidc-client-id", "kubectl")
                .putInData("oidc-username-prefix", "-")
                .putInData("oidc-groups-claim", "groups")
                .putInData("oidc-authorities", issuer.authority.pem()));
    server.timers().advance(Duration.ofSeconds(10));
  }

  @ParameterizedTest
  @CsvSource({
    "RS256, true",
    "RS512, true",
    "PS256, true",
    "ES256, true",
    "none, false",
    "HS256, false",
    "RS384, false"
  })
  void onlyTheProvidersSignatureCounts(String algorithm, boolean good) throws Exception {
    String token = issuer.sign(algorithm, claims("{}"));
    assertThat(whoAmI(token)).isEqualTo(good ? ANA : "401");
    String otherClaims = issuer.sign(algorithm, claims("{sub: bo}")).split("\\.", -1)[1];
    assertThat(whoAmI(token.replaceFirst("\\..*\\.", "." + otherClaims + "."))).isEqualTo("401");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {}                                          | {aud: [other, kubectl], groups: ops}            | ana [ops, system:authenticated]
          {}                                          | {aud: other}                                    | 401
          {}                                          | {iss: 'https://elsewhere.test'}                 | 401
          {}                                          | {exp: 5}                                        | 401
          {}                                          | {exp: null}                                     | 401
          {}                                          | {nbf: 99999999999}                              | 401
          {}                                          | {sub: 7}                                        | 401
          {}                                          | {sub: 'system:node:a'}                          | 401
          {}                                          | {sub: ' system:node:a'}                         | 401
          {}                                          | {groups: ['system:masters', 'kemudi:x', dev]}   | ana [dev, system:authenticated]
          {oidc-groups-prefix: sys}                   | {groups: ['tem:masters']}                       | ana [system:authenticated]
          {oidc-groups-claim: ''}                     | {'': [dev]}                                     | ana [system:authenticated]
          {oidc-username-prefix: 'o:', oidc-groups-prefix: 'g:'} | {}                                   | o:ana [g:dev, system:authenticated]
          {oidc-username-prefix: ''}                  | {}                                              | ISSUER#ana [dev, system:authenticated]
          {oidc-username-prefix: '', oidc-username-claim: email} | {email: a@b.test, email_verified: true} | a@b.test [dev, system:authenticated]
          {oidc-username-claim: email}                | {email: a@b.test, email_verified: false}        | 401
          {oidc-required-claims: hd=b.test}           | {hd: b.test}                                    | ana [dev, system:authenticated]
          {oidc-required-claims: hd=b.test}           | {}                                              | 401
          {oidc-client-id: ''}                        | {aud: ''}                                       | 401
          {oidc-authorities: ''}                      | {}                                              | 401
          """)
  void claimsAndSettingsDecideTheUser(String settings, String claims, String expected)
      throws Exception {
    set(settings);
    assertThat(whoAmI(issuer.sign("ES256", claims(claims))))
        .isEqualTo(expected.replace("ISSUER", issuer.url()));
  }

  @Test
  void keysAreFetchedWhenTheyChangeAndNoMoreOften() throws Exception {
    String old = issuer.sign("ES256", claims("{}"));
    assertThat(whoAmI(old)).isEqualTo(ANA);
    issuer.rotate();
    server.timers().advance(Duration.ofSeconds(10));
    int fetches = issuer.fetches.get();
    String fresh = issuer.sign("ES256", claims("{}"));
    assertThat(whoAmI(fresh)).isEqualTo(ANA);
    assertThat(List.of(whoAmI(old), whoAmI(old))).containsOnly("401");
    assertThat(issuer.fetches).hasValue(fetches + 1);

    issuer.rotate();
    server.timers().advance(Duration.ofMinutes(10));
    assertThat(whoAmI(fresh)).isEqualTo("401");
  }

  @Test
  void aReviewSaysWhyAndKnowsOnlyTheApisAudience() throws Exception {
    TokenReview review =
        TokenReview.EMPTY.withSpec(
            TokenReviewSpec.EMPTY.withToken(issuer.sign("RS256", claims("{}"))));
    assertThat(server.client().create(review).status().user().username()).isEqualTo("ana");
    assertThat(
            server
                .client()
                .create(review.editSpec(spec -> spec.addToAudiences("vault")))
                .status()
                .authenticated())
        .isFalse();

    set("{oidc-issuer: '" + issuer.url() + "/'}");
    String token = issuer.sign("RS256", claims("{iss: '" + issuer.url() + "/'}"));
    assertThat(
            server.client().create(review.editSpec(spec -> spec.withToken(token))).status().error())
        .contains("oidc-issuer must match exactly");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{oidc-issuer: 'http://a.test'}", "{oidc-issuer: 'https://a.test?x'}",
            "{oidc-groups-prefix: 'system:'}",
        "{oidc-username-claim: ''}", "{oidc-required-claims: hd}", "{oidc-authorities: text}"
      })
  void aWrongSettingIsRefused(String settings) {
    assertThat(Callers.refusal(() -> set(settings))).startsWith("422");
  }

  private static void set(String settings) {
    server
        .client()
        .patch(
            ConfigMap.TYPE,
            Settings.KEY,
            PatchType.MERGE,
            JsonObject.of("data", YamlReader.readObject(settings)));
  }

  private static JsonObject claims(String changes) {
    JsonObject claims =
        YamlReader.readObject("{aud: kubectl, sub: ana, groups: [dev]}")
            .with("iss", issuer.url())
            .with("exp", server.timers().instant().getEpochSecond() + 3600);
    JsonObject changed = YamlReader.readObject(changes);
    for (String name : changed.keys()) {
      claims = claims.with(name, changed.get(name));
    }
    return claims;
  }

  private static String whoAmI(String token) {
    TestServer.Answer answer =
        Callers.call(
            server,
            "POST",
            "/apis/authentication.k8s.io/v1/selfsubjectreviews",
            "{\"apiVersion\": \"authentication.k8s.io/v1\", \"kind\": \"SelfSubjectReview\"}",
            "Authorization",
            "Bearer " + token);
    JsonObject user = answer.json().object("status").object("userInfo");
    return answer.code() == 201
        ? user.string("username") + " " + user.array("groups").strings()
        : "" + answer.code();
  }
}
