package kemudi.server.auth.signing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kemudi.server.auth.Callers.grant;
import static kemudi.server.auth.Callers.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.security.KeyPair;
import java.time.Duration;
import kemudi.model.api.authentication.SelfSubjectReview;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.api.certificates.CertificateSigningRequest;
import kemudi.model.api.certificates.CertificateSigningRequestCondition;
import kemudi.model.api.certificates.CertificateSigningRequestStatus;
import kemudi.model.client.Client;
import kemudi.model.client.RemoteClient;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SigningTest {
  private static final String CLIENT = "kubernetes.io/kube-apiserver-client";
  @AutoClose private static final TestServer server = TestServer.whole();
  private final Client admin = server.client();
  private final KeyPair keys = Pem.newKeyPair();

  @Test
  void anApprovedRequestGivesAWorkingCertificateAndIsThenClearedAway() throws Exception {
    CertificateSigningRequest request =
        admin.create(
            request(CLIENT, "O=dev,CN=ann", "", "client auth")
                .editSpec(spec -> spec.withExpirationSeconds(3600).withUsername("other")));
    assertThat(request.spec().username()).isEqualTo("admin");
    String pem = new String(settled(request).status().certificate(), UTF_8);
    assertThat(Pem.certificate(pem).getBasicConstraints()).as("never an authority").isEqualTo(-1);
    assertThat(Pem.certificate(pem).getNotAfter().toInstant())
        .isEqualTo(server.timers().instant().plusSeconds(3600));
    Identity identity =
        new Identity(pem, Pem.of(keys.getPrivate()), server.context().authority().pem());
    try (RemoteClient ann =
        new RemoteClient(server.context().vertx(), server.url(), identity, "test")) {
      UserInfo info = ann.create(SelfSubjectReview.EMPTY).status().userInfo();
      assertThat(info.username() + info.groups()).isEqualTo("ann[dev, system:authenticated]");
      await()
          .until(
              () -> {
                server.timers().advance(Duration.ofMinutes(61));
                return admin.find(CertificateSigningRequest.TYPE, request.key()).isEmpty();
              });
      assertThat(refusal(() -> ann.create(SelfSubjectReview.EMPTY)))
          .as("expired on an open connection")
          .startsWith("401");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      kube-apiserver-client         | CN=ann                          | ''     | server auth | false
      kube-apiserver-client-kubelet | O=system:nodes,CN=system:node:a | ''     | client auth | true
      kube-apiserver-client-kubelet | O=system:masters,CN=system:node:a | ''   | client auth | false
      kube-apiserver-client-kubelet | O=system:nodes,CN=system:node:a | a.test | client auth | false
      kubelet-serving               | O=system:nodes,CN=system:node:a | a.test | server auth | true
      kubelet-serving               | O=system:nodes,CN=system:node:a | ''     | server auth | false
      kubelet-serving               | O=system:nodes,CN=ann           | a.test | server auth | false
      """)
  void eachSignerSignsOnlyItsOwnSort(
      String signer, String subject, String host, String usage, boolean signed) throws Exception {
    CertificateSigningRequestStatus status =
        settled(admin.create(request("kubernetes.io/" + signer, subject, host, usage))).status();
    assertThat(status.certificate().length > 0).isEqualTo(signed);
    assertThat(status.conditions().getLast().type()).isEqualTo(signed ? "Approved" : "Failed");
  }

  @Test
  void approvingAndSigningNeedRightsOnTheSigner() throws Exception {
    grant(
        server,
        "approver",
        """
        [{verbs: [update], apiGroups: [certificates.k8s.io], resources: ['*/approval', '*/status']},
         {verbs: [approve], apiGroups: [certificates.k8s.io], resources: [signers], resourceNames: ['example.com/*']}]""");
    Client approver = server.client(User.of("approver"));
    CertificateSigningRequest foreign = admin.create(request(CLIENT, "CN=a", "", "client auth"));
    assertThat(refusal(() -> approver.update(with(foreign, "Approved"), "approval")))
        .contains("403", "not permitted to approve");
    CertificateSigningRequest own =
        approver.update(
            with(admin.create(request("example.com/a", "CN=a", "", "any")), "Approved"),
            "approval");
    byte[] certificate = server.context().authority().pem().getBytes(UTF_8);
    assertThat(
            refusal(
                () ->
                    approver.updateStatus(
                        own.editStatus(status -> status.withCertificate(certificate)))))
        .contains("403", "not permitted to sign");
  }

  @Test
  void aVerdictComesOnlyThroughApprovalAndIsFinal() throws Exception {
    CertificateSigningRequest request =
        admin.updateStatus(
            with(admin.create(request("example.com/a", "CN=a", "", "any")), "Approved"));
    assertThat(request.status().conditions()).isEmpty();
    CertificateSigningRequest denied = admin.update(with(request, "Denied"), "approval");
    assertThat(refusal(() -> admin.update(with(denied, "Approved"), "approval")))
        .contains("mutually exclusive");
    assertThat(
            refusal(
                () ->
                    admin.update(
                        denied.withStatus(CertificateSigningRequestStatus.EMPTY), "approval")))
        .contains("may not remove");
  }

  @Test
  void refusesBadRequests() throws Exception {
    CertificateSigningRequest masters = request(CLIENT, "O=system:masters,CN=a", "", "client auth");
    assertThat(refusal(() -> admin.create(masters))).startsWith("403");
    byte[] garbage = Pem.block("CERTIFICATE REQUEST", new byte[] {48, 3, 2, 1, 0}).getBytes(UTF_8);
    assertThat(
            refusal(
                () ->
                    admin.create(
                        masters.editSpec(
                            spec ->
                                spec.withRequest(garbage)
                                    .withSignerName("x")
                                    .addToUsages("fun")
                                    .withExpirationSeconds(1)))))
        .contains(
            "422", "spec.request", "spec.signerName", "spec.usages[1]", "spec.expirationSeconds");
  }

  private CertificateSigningRequest settled(CertificateSigningRequest request) {
    String approved = admin.update(with(request, "Approved"), "approval").resourceVersion();
    return await()
        .until(
            () -> admin.get(CertificateSigningRequest.TYPE, request.key()),
            now -> !now.resourceVersion().equals(approved));
  }

  private static CertificateSigningRequest with(CertificateSigningRequest request, String verdict) {
    return request.editStatus(
        status ->
            status.addToConditions(
                CertificateSigningRequestCondition.EMPTY.withType(verdict).withStatus("True")));
  }

  /// It also asks to be an authority, which no signer may grant.
  private CertificateSigningRequest request(
      String signer, String subject, String host, String usage) throws Exception {
    ExtensionsGenerator extensions = new ExtensionsGenerator();
    extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
    if (!host.isEmpty()) {
      extensions.addExtension(
          Extension.subjectAlternativeName,
          false,
          new GeneralNames(new GeneralName(GeneralName.dNSName, host)));
    }
    byte[] der =
        new JcaPKCS10CertificationRequestBuilder(new X500Name(subject), keys.getPublic())
            .addAttribute(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, extensions.generate())
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
            .getEncoded();
    return CertificateSigningRequest.EMPTY
        .editMetadata(metadata -> metadata.withGenerateName("csr-"))
        .editSpec(
            spec ->
                spec.withSignerName(signer)
                    .addToUsages(usage)
                    .withRequest(Pem.block("CERTIFICATE REQUEST", der).getBytes(UTF_8)));
  }
}
