package kemudi.server.auth.token;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kemudi.server.auth.Callers.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import kemudi.model.api.authentication.SelfSubjectReview;
import kemudi.model.api.authentication.TokenRequest;
import kemudi.model.api.authentication.TokenRequestSpec;
import kemudi.model.api.authentication.TokenReview;
import kemudi.model.api.authentication.TokenReviewStatus;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.pki.Pem;
import kemudi.server.TestServer;
import kemudi.server.auth.AccountNames;
import kemudi.server.auth.Callers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokensTest {
  private static final String WHO_AM_I = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
  @AutoClose private static final TestServer server = TestServer.whole();
  private final Client admin = server.client();
  private final ServiceAccount account =
      server.create(ServiceAccount.TYPE, "metadata: {generateName: app-, namespace: kube-system}");
  private final String user = AccountNames.user(account.key());

  @Test
  void aTokenIsItsAccountUntilThatIsDeleted() {
    String token = issue("{}");
    assertThat(whoAmI("Authorization", "bearer " + token))
        .isEqualTo(
            user
                + " [system:serviceaccounts, system:serviceaccounts:kube-system, system:authenticated]");
    admin.delete(account);
    admin.create(ServiceAccount.TYPE.named(account.key()));
    await().until(() -> whoAmI("Authorization", "Bearer " + token).equals("401"));
  }

  @Test
  void aTokenMayComeAsAWebSocketSubprotocol() {
    String protocol = "base64url.bearer.authorization.k8s.io." + base64(issue("{}"));
    assertThat(whoAmI("Sec-WebSocket-Protocol", protocol + ", v4.channel.k8s.io")).startsWith(user);
    assertThat(whoAmI("Sec-WebSocket-Protocol", protocol)).isEqualTo("401");
  }

  @Test
  void aDamagedTokenIsRefused() {
    String[] parts = issue("{}").split("\\.", -1);
    String otherClaims = issue("{}").split("\\.", -1)[1];
    for (String token :
        List.of(
            "word",
            parts[0] + "." + parts[1],
            parts[0] + "." + parts[1] + ".",
            parts[0] + "." + parts[1] + ".%%",
            parts[0] + "." + parts[1] + "." + base64("\0".repeat(64)),
            parts[0] + "." + otherClaims + "." + parts[2],
            base64("{\"alg\":\"none\"}") + "." + parts[1] + ".")) {
      assertThat(whoAmI("Authorization", "Bearer " + token)).as(token).isEqualTo("401");
    }
  }

  @Test
  void aTokenIsGoodOnlyForItsAudiencesAndItsLife() {
    String token = issue("{audiences: [vault], expirationSeconds: 600}");
    assertThat(whoAmI("Authorization", "Bearer " + token)).isEqualTo("401");
    assertThat(review(token, "other", "vault").audiences()).containsExactly("vault");
    server.timers().advance(Duration.ofMinutes(12));
    assertThat(review(token, "vault").error()).isEqualTo("service account token has expired");
  }

  @Test
  void aPodsTokenOutlastsItsHourButNotThePod() {
    Pod pod =
        server.create(
            Pod.TYPE,
            """
        metadata: {name: bound, namespace: kube-system}
        spec: {nodeName: a, serviceAccountName: %s, containers: [{name: c, image: i}]}"""
                .formatted(account.name()));
    String token =
        issue(
            "{expirationSeconds: 3607, boundObjectRef: {apiVersion: v1, kind: Pod, name: bound}}");
    assertThat(claims(token).integer("exp") - claims(token).integer("iat"))
        .isEqualTo(Duration.ofDays(365).toSeconds());
    assertThat(review(token).user().extra())
        .containsEntry("authentication.kubernetes.io/pod-uid", List.of(pod.uid()))
        .containsEntry("authentication.kubernetes.io/node-name", List.of("a"));
    admin.delete(pod, DeleteOptions.EMPTY.withGracePeriodSeconds(0L));
    await().until(() -> !review(token).authenticated());
  }

  @Test
  void aTokenEndsWithItsSecretOrNode() {
    for (Resource<?> object :
        List.<Resource<?>>of(
            server.create(Secret.TYPE, "metadata: {name: s, namespace: kube-system}"),
            server.create(Node.TYPE, "metadata: {name: gone}"))) {
      String token =
          issue(
              "{boundObjectRef: {apiVersion: v1, kind: %s, name: %s}}"
                  .formatted(object.resourceType().kind(), object.name()));
      assertThat(review(token).authenticated()).isTrue();
      admin.delete(object);
      assertThat(review(token).authenticated()).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {expirationSeconds: 599}                                          | 422
      {boundObjectRef: {apiVersion: v1, kind: Pod, name: missing}}      | 404
      {boundObjectRef: {apiVersion: v1, kind: ConfigMap, name: a}}      | 400
      """)
  void refusesABadRequest(String spec, String code) {
    assertThat(refusal(() -> issue(spec))).startsWith(code);
  }

  @Test
  void aTokenSecretIsFilledAndGoesWithItsAccount() {
    ObjectKey key =
        server
            .create(
                Secret.TYPE,
                """
        metadata: {name: long-lived, namespace: kube-system, annotations: {kubernetes.io/service-account.name: %s}}
        type: kubernetes.io/service-account-token"""
                    .formatted(account.name()))
            .key();
    Secret filled =
        await().until(() -> admin.get(Secret.TYPE, key), secret -> !secret.data().isEmpty());
    assertThat(filled.data()).containsOnlyKeys("token", "ca.crt", "namespace");
    assertThat(review(TokenSecrets.tokenIn(filled)).user().username()).isEqualTo(user);
    admin.delete(account);
    await().until(() -> admin.find(Secret.TYPE, key).isEmpty());
  }

  @Test
  void theAdministratorsTokenStaysTheSameUntilItIsRevoked() {
    String token = AdminToken.ensure(admin);
    assertThat(AdminToken.ensure(admin)).isEqualTo(token);
    assertThat(
            Callers.call(server, "GET", "/api/v1/secrets", null, "Authorization", "Bearer " + token)
                .code())
        .isEqualTo(200);
    admin.delete(Secret.TYPE, AdminToken.KEY, DeleteOptions.EMPTY);
    assertThat(review(AdminToken.ensure(admin)).authenticated()).isTrue();
    assertThat(review(token).authenticated()).isFalse();
  }

  @Test
  void impersonationNeedsARightToEachPart() {
    String bearer = "Bearer " + issue("{}");
    assertThat(whoAmI("Authorization", bearer, "Impersonate-User", "ann")).isEqualTo("403");
    Callers.grant(
        server,
        user,
        "[{verbs: [impersonate], apiGroups: [''], resources: [users, groups, serviceaccounts], resourceNames: [ann, dev]}]");
    assertThat(
            whoAmI("Authorization", bearer, "Impersonate-User", "ann", "Impersonate-Group", "dev"))
        .isEqualTo("ann [dev, system:authenticated]");
    assertThat(whoAmI("Authorization", bearer, "Impersonate-User", "system:serviceaccount:x:ann"))
        .isEqualTo(
            "system:serviceaccount:x:ann [system:serviceaccounts, system:serviceaccounts:x, system:authenticated]");
    for (String header :
        List.of("Impersonate-Group", "Impersonate-Uid", "Impersonate-Extra-Scope")) {
      assertThat(
              whoAmI("Authorization", bearer, "Impersonate-User", "ann", header, "system:masters"))
          .isEqualTo("403");
    }
    assertThat(whoAmI("Authorization", bearer, "Impersonate-Group", "dev")).isEqualTo("400");
  }

  @Test
  void thePublishedKeyVerifiesATokenAndThePrivateOneIsPrivate() throws Exception {
    String token = issue("{}");
    JsonObject configuration =
        Callers.call(
                server,
                "GET",
                "/.well-known/openid-configuration",
                null,
                "Authorization",
                "Bearer " + token)
            .json();
    assertThat(configuration.string("issuer")).isEqualTo(claims(token).string("iss"));
    JsonObject published =
        server
            .call("GET", URI.create(configuration.string("jwks_uri")).getPath(), null)
            .json()
            .array("keys")
            .objects()
            .getFirst();
    Function<String, BigInteger> coordinate =
        name -> new BigInteger(1, Base64.getUrlDecoder().decode(published.string(name)));
    var curve = ((java.security.interfaces.ECKey) Pem.newKeyPair().getPublic()).getParams();
    var point = new java.security.spec.ECPoint(coordinate.apply("x"), coordinate.apply("y"));
    var verifier = java.security.Signature.getInstance("SHA256withECDSAinP1363Format");
    verifier.initVerify(
        java.security.KeyFactory.getInstance("EC")
            .generatePublic(new java.security.spec.ECPublicKeySpec(point, curve)));
    verifier.update(token.substring(0, token.lastIndexOf('.')).getBytes(UTF_8));
    assertThat(
            verifier.verify(
                Base64.getUrlDecoder().decode(token.substring(token.lastIndexOf('.') + 1))))
        .isTrue();
    assertThat(
            Files.getPosixFilePermissions(
                server.context().config().layout().data().resolve("pki/tokens.pem")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  private String issue(String spec) {
    TokenRequest request =
        TokenRequest.EMPTY.withSpec(new TokenRequestSpec(YamlReader.readObject(spec)));
    return new TokenRequest(admin.create(ServiceAccount.TYPE, account.key(), "token", request))
        .status()
        .token();
  }

  private TokenReviewStatus review(String token, String... audiences) {
    return admin
        .create(
            TokenReview.EMPTY.editSpec(
                spec -> spec.withToken(token).withAudiences(List.of(audiences))))
        .status();
  }

  /// The name and groups, or the code of the refusal.
  private static String whoAmI(String... headers) {
    TestServer.Answer answer =
        Callers.call(server, "POST", WHO_AM_I, SelfSubjectReview.EMPTY.json().toString(), headers);
    UserInfo info = new SelfSubjectReview(answer.json()).status().userInfo();
    return answer.code() == 201
        ? info.username() + " " + info.groups()
        : String.valueOf(answer.code());
  }

  private static JsonObject claims(String token) {
    return JsonReader.readObject(Base64.getUrlDecoder().decode(token.split("\\.", -1)[1]));
  }

  private static String base64(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }
}
