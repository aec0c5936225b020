package kemudi.server.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicy;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicyBinding;
import kemudi.model.api.authentication.TokenRequest;
import kemudi.model.api.authentication.TokenRequestSpec;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.api.authorization.SubjectAccessReview;
import kemudi.model.api.certificates.CertificateSigningRequest;
import kemudi.model.api.certificates.CertificateSigningRequestCondition;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.client.Client;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Serials;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import kemudi.server.auth.Callers;
import kemudi.server.auth.User;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.auth.ledger.Ledger;
import kemudi.server.auth.ledger.Records;
import kemudi.server.auth.token.AdminToken;
import kemudi.server.keys.RotatingKey;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RegistrarTest {
  private static final String WATCH = "/api/v1/namespaces/kube-system/services?watch=true";
  @AutoClose private final Lifecycle parts = new Lifecycle();
  private final TestServer server = parts.own(TestServer.whole());
  private final Client admin = server.client();
  private final Registrar registrar = server.plane().credentials();
  private final ServiceAccount account =
      server.create(ServiceAccount.TYPE, "metadata: {name: app, namespace: kube-system}");

  /// One way of calling: a certificate or a token.
  private record Holder(HttpCaller http, Map<String, String> headers, URI url) {
    HttpCaller.Reply get(String path) throws IOException {
      return http.call(HttpMethod.GET, url.resolve(path), headers, null, Duration.ofMinutes(5));
    }

    int status() throws IOException {
      HttpCaller.Reply reply = get("/api");
      reply.body().close();
      return reply.status();
    }

    /// Completes once the watch has ended.
    CompletableFuture<?> watch() throws IOException {
      HttpCaller.Reply reply = get(WATCH + "&timeoutSeconds=100000000");
      assertThat(reply.status()).isEqualTo(200);
      return CompletableFuture.runAsync(
          () -> {
            try (InputStream events = reply.body()) {
              events.transferTo(OutputStream.nullOutputStream());
            } catch (IOException _) {
              // Cut off, which is an end too.
            }
          },
          Thread::startVirtualThread);
    }
  }

  @BeforeEach
  void letEveryoneWatch() {
    server.create(
        ClusterRoleBinding.TYPE,
        "{metadata: {name: all}, roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: Group, name: 'system:authenticated'}]}");
  }

  @ParameterizedTest
  @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
  void aRevokedCertificateIsRefusedAndItsWatchEnds(HttpVersion version) throws IOException {
    Identity first = registrar.issue(Subject.of("ana", User.MASTERS), Duration.ofDays(1));
    Holder revoked = holder(first, version);
    Holder other =
        holder(registrar.issue(Subject.of("ana", User.MASTERS), Duration.ofDays(1)), version);
    var ending = revoked.watch();
    var lasting = other.watch();

    registrar.revoke(listed(idOf(first)));
    assertThat(revoked.status()).isEqualTo(401);
    await().until(ending::isDone);
    assertThat(other.status()).isEqualTo(200);
    assertThat(lasting).isNotDone();
    assertThat(listed(idOf(first)).revoked()).isTrue();
  }

  @Test
  void aCertificateWithItsSignatureWrittenAnotherWayIsTheSameCredential() throws Exception {
    Identity real = registrar.issue(Subject.of("ana"), Duration.ofDays(1));
    X509Certificate parsed = Pem.certificate(real.certificate());
    ASN1Sequence whole = ASN1Sequence.getInstance(parsed.getEncoded());
    ASN1Sequence signature = ASN1Sequence.getInstance(parsed.getSignature());
    var order = ((java.security.interfaces.ECKey) parsed.getPublicKey()).getParams().getOrder();
    var mirrored =
        new ASN1Integer(
            order.subtract(ASN1Integer.getInstance(signature.getObjectAt(1)).getValue()));
    var bits =
        new DERBitString(new DERSequence(new ASN1Encodable[] {signature.getObjectAt(0), mirrored}));
    byte[] twin =
        new DERSequence(new ASN1Encodable[] {whole.getObjectAt(0), whole.getObjectAt(1), bits})
            .getEncoded();
    Holder holder =
        holder(
            new Identity(Pem.block("CERTIFICATE", twin), real.key(), real.authority()),
            HttpVersion.HTTP_2);
    assertThat(holder.status()).isEqualTo(200);
    registrar.revoke(listed(idOf(real)));
    assertThat(holder.status()).isEqualTo(401);
  }

  @Test
  void nothingThatTheApiCanDoUndoesOrHoldsUpARevocation() throws IOException {
    Identity identity = registrar.issue(Subject.of("ana"), Duration.ofDays(1));
    server.create(
        ValidatingAdmissionPolicy.TYPE,
        "{metadata: {name: none}, spec: {matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}, validations: [{expression: 'false'}]}}");
    server.create(
        ValidatingAdmissionPolicyBinding.TYPE,
        "{metadata: {name: none}, spec: {policyName: none, validationActions: [Deny]}}");
    assertThat(
            Callers.refusal(
                () -> server.create(ConfigMap.TYPE, "metadata: {name: a, namespace: kube-system}")))
        .contains("denied");

    registrar.revoke(listed(idOf(identity)));
    ConfigMap record = admin.get(ConfigMap.TYPE, Records.key(Ledger.REVOKED, idOf(identity)));
    assertThat(Callers.refusal(() -> admin.delete(record))).startsWith("403");
    assertThat(
            Callers.refusal(
                () -> admin.update(record.editMetadata(metadata -> metadata.withLabels(Map.of())))))
        .startsWith("403");
    assertThat(server.call("DELETE", "/api/v1/namespaces/kube-system", null).code()).isEqualTo(403);
    server.call("DELETE", "/api/v1/namespaces/kube-system/configmaps", null);
    assertThat(holder(identity, HttpVersion.HTTP_2).status()).isEqualTo(401);
  }

  @Test
  void aRevokedLoginStaysSoWhenItsSecretIsPutBack() throws IOException {
    String token = AdminToken.lastingTokenOf(admin, account.key());
    Secret secret = admin.get(Secret.TYPE, account.key());
    Holder holder = holder(token);
    var watch = holder.watch();

    registrar.revoke(only(Credential.Kind.TOKEN));
    await().until(watch::isDone);
    assertThat(admin.find(Secret.TYPE, account.key())).isEmpty();
    admin.create(secret.editMetadata(metadata -> metadata.withResourceVersion("").withUid("")));
    assertThat(holder.status()).isEqualTo(401);

    admin.delete(Secret.TYPE, account.key(), DeleteOptions.EMPTY);
    assertThat(holder(AdminToken.lastingTokenOf(admin, account.key())).status()).isEqualTo(200);
  }

  @Test
  void aWatchEndsWithItsTokensPodOrAccountOrKey() throws IOException {
    Pod pod =
        server.create(
            Pod.TYPE,
            "{metadata: {name: a, namespace: kube-system}, spec: {serviceAccountName: app, containers: [{name: a, image: a}]}}");
    var bound = holder(token("{boundObjectRef: {kind: Pod, apiVersion: v1, name: a}}")).watch();
    var ofOldKey = holder(token("{}")).watch();
    admin.delete(pod);
    await().until(bound::isDone);

    RotatingKey key =
        server.plane().keys().stream()
            .filter(each -> each.name().equals("tokens"))
            .findFirst()
            .orElseThrow();
    key.rotate();
    var ofNewKey = holder(token("{}")).watch();
    assertThat(ofOldKey).isNotDone();
    key.retire(true);
    await().until(ofOldKey::isDone);

    assertThat(ofNewKey).isNotDone();
    admin.delete(account);
    await().until(ofNewKey::isDone);
  }

  @Test
  void aWatchEndsWhenItsCredentialExpiresAndThatLeavesTheList() throws IOException {
    Identity identity = registrar.issue(Subject.of("ana"), Duration.ofMinutes(5));
    var certified = holder(identity, HttpVersion.HTTP_2).watch();
    var bearing = holder(token("{expirationSeconds: 600}")).watch();
    server.timers().advance(Duration.ofMinutes(5));
    await().until(certified::isDone);
    assertThat(bearing).isNotDone();
    assertThat(registrar.list()).isEmpty();

    server.timers().advance(Duration.ofMinutes(6));
    await().until(bearing::isDone);
    registrar.issue(Subject.of("bo"), Duration.ofDays(1));
    assertThat(admin.list(ConfigMap.TYPE, Records.all("issued")).items()).hasSize(1);
  }

  @Test
  void anApprovedRequestIsListed() throws Exception {
    KeyPair keys = Pem.newKeyPair();
    byte[] request =
        new JcaPKCS10CertificationRequestBuilder(new X500Name("CN=bo,O=dev"), keys.getPublic())
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
            .getEncoded();
    CertificateSigningRequest asked =
        server.create(
            CertificateSigningRequest.TYPE,
            "{metadata: {name: bo}, spec: {signerName: kubernetes.io/kube-apiserver-client, usages: [client auth], request: %s}}"
                .formatted(
                    Base64.getEncoder()
                        .encodeToString(
                            Pem.block("CERTIFICATE REQUEST", request).getBytes(UTF_8))));
    admin.update(
        asked.editStatus(
            status ->
                status.addToConditions(
                    CertificateSigningRequestCondition.EMPTY
                        .withType("Approved")
                        .withStatus("True"))),
        "approval");
    byte[] signed =
        await()
            .until(
                () -> admin.get(CertificateSigningRequest.TYPE, asked.key()).status().certificate(),
                bytes -> bytes.length > 0);
    admin.delete(asked);
    Holder holder =
        holder(
            new Identity(
                new String(signed, UTF_8),
                Pem.of(keys.getPrivate()),
                server.context().authority().pem()),
            HttpVersion.HTTP_2);
    assertThat(holder.status()).isEqualTo(200);

    Credential credential = only(Credential.Kind.CSR);
    assertThat(credential.user() + credential.groups()).isEqualTo("bo[dev]");
    registrar.revoke(credential);
    assertThat(holder.status()).isEqualTo(401);
  }

  @Test
  void aNodesPortLearnsOfARevocationFromItsAccessReview() {
    String id = idOf(registrar.issue(Subject.of("ana", User.MASTERS), Duration.ofDays(1)));
    SubjectAccessReview review =
        SubjectAccessReview.EMPTY.editSpec(
            spec ->
                spec.withUser("ana")
                    .withGroups(List.of(User.MASTERS))
                    .withExtra(Map.of(Serials.EXTRA, List.of(id)))
                    .withResourceAttributes(
                        ResourceAttributes.EMPTY.withVerb("get").withResource("nodes")));
    assertThat(admin.create(review).status().allowed()).isTrue();
    registrar.revoke(listed(id));
    assertThat(admin.create(review).status().allowed()).isFalse();
  }

  private static String idOf(Identity identity) {
    return Serials.idOf(Pem.certificate(identity.certificate()));
  }

  private Credential listed(String id) {
    return registrar.list().stream().filter(each -> each.id().equals(id)).findFirst().orElseThrow();
  }

  private Credential only(Credential.Kind kind) {
    assertThat(registrar.list()).extracting(Credential::kind).containsExactly(kind);
    return registrar.list().getFirst();
  }

  private String token(String spec) {
    TokenRequest request =
        TokenRequest.EMPTY.withSpec(new TokenRequestSpec(YamlReader.readObject(spec)));
    return new TokenRequest(admin.create(ServiceAccount.TYPE, account.key(), "token", request))
        .status()
        .token();
  }

  private Holder holder(Identity identity, HttpVersion version) {
    HttpClientOptions options =
        HttpCaller.trusting(identity.authority())
            .setKeyCertOptions(Tls.keys(identity))
            .setProtocolVersion(version)
            .setUseAlpn(version == HttpVersion.HTTP_2);
    return new Holder(
        parts.own(new HttpCaller(server.context().vertx(), options)), Map.of(), server.url());
  }

  private Holder holder(String token) {
    HttpClientOptions options = HttpCaller.trusting(server.context().authority().pem());
    return new Holder(
        parts.own(new HttpCaller(server.context().vertx(), options)),
        Map.of("Authorization", "Bearer " + token),
        server.url());
  }
}
