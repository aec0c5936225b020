package kemudi.server.auth.signing;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.certificates.CertificateSigningRequest;
import kemudi.model.api.certificates.CertificateSigningRequestSpec;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Subject;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;

/// The signers that are built in, and what each will sign.
public enum Signer {
  CLIENT("kubernetes.io/kube-apiserver-client"),
  NODE_CLIENT("kubernetes.io/kube-apiserver-client-kubelet"),
  NODE_SERVER("kubernetes.io/kubelet-serving");

  private static final String SIGNATURE = "digital signature";
  private static final String ENCIPHERMENT = "key encipherment";

  private final String signerName;

  Signer(String signerName) {
    this.signerName = signerName;
  }

  public static Optional<Signer> of(CertificateSigningRequest object) {
    return Stream.of(values())
        .filter(signer -> signer.signerName.equals(object.spec().signerName()))
        .findFirst();
  }

  /// Why it will not sign this, if it will not.
  Optional<String> objection(Petition petition, List<String> usages) {
    String purpose = this == NODE_SERVER ? "server auth" : "client auth";
    Subject subject = petition.subject();
    List<GeneralName> names = petition.names();
    if (!usages.contains(purpose)
        || !List.of(purpose, SIGNATURE, ENCIPHERMENT).containsAll(usages)) {
      return Optional.of(
          "usages must include \""
              + purpose
              + "\", and besides only \""
              + SIGNATURE
              + "\" and \""
              + ENCIPHERMENT
              + "\"");
    } else if (this != CLIENT && !subject.groups().equals(List.of("system:nodes"))) {
      return Optional.of("subject organization is not system:nodes");
    } else if (this != CLIENT && !subject.user().startsWith("system:node:")) {
      return Optional.of("subject common name does not begin with system:node:");
    } else if (this == NODE_CLIENT && !names.isEmpty()) {
      return Optional.of("subjectAltNames are not allowed");
    } else if (this == NODE_SERVER
        && (names.isEmpty() || !names.stream().allMatch(Signer::isHost))) {
      return Optional.of("DNS or IP subjectAltNames are required, and no others are allowed");
    }
    return Optional.empty();
  }

  /// Returns the certificate as PEM text. Of the extensions that were asked for, it has only the
  /// names.
  String sign(
      Petition petition, CertificateSigningRequestSpec spec, CertificateAuthority authority) {
    Duration asked = Duration.ofSeconds(spec.expirationSecondsOr(Integer.MAX_VALUE));
    int uses =
        (spec.usages().contains(SIGNATURE) ? KeyUsage.digitalSignature : 0)
            | (spec.usages().contains(ENCIPHERMENT) ? KeyUsage.keyEncipherment : 0);
    KeyPurposeId purpose =
        this == NODE_SERVER ? KeyPurposeId.id_kp_serverAuth : KeyPurposeId.id_kp_clientAuth;
    return authority.sign(
        petition.request().getSubject(),
        petition.request().getSubjectPublicKeyInfo(),
        Collections.min(List.of(asked, CertificateAuthority.LEAF_LIFE)),
        draft -> {
          draft.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose));
          if (uses != 0) {
            draft.addExtension(Extension.keyUsage, true, new KeyUsage(uses));
          }
          if (!petition.names().isEmpty()) {
            draft.addExtension(
                Extension.subjectAlternativeName,
                false,
                new GeneralNames(petition.names().toArray(GeneralName[]::new)));
          }
        });
  }

  private static boolean isHost(GeneralName name) {
    return name.getTagNo() == GeneralName.dNSName || name.getTagNo() == GeneralName.iPAddress;
  }
}
