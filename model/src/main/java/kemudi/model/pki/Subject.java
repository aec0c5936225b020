package kemudi.model.pki;

import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;

/// Whom a certificate is for. As in Kubernetes, the common name is the user and the organizations
/// are the groups.
public record Subject(String user, List<String> groups) {
  /// As whom a server calls the port of a node.
  public static final Subject NODE_CALLER = of("kube-apiserver-kubelet-client", "system:masters");

  public static Subject of(String user, String... groups) {
    return new Subject(user, List.of(groups));
  }

  public static Subject of(X509Certificate certificate) {
    return of(X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded()));
  }

  public static Subject of(X500Name name) {
    List<String> users = values(name, BCStyle.CN);
    return new Subject(users.isEmpty() ? "" : users.getLast(), values(name, BCStyle.O));
  }

  X500Name name() {
    X500NameBuilder name = new X500NameBuilder();
    // As ready-made strings: given plain text, the builder would read a leading # as hexadecimal.
    groups.forEach(group -> name.addRDN(BCStyle.O, new org.bouncycastle.asn1.DERUTF8String(group)));
    return name.addRDN(BCStyle.CN, new org.bouncycastle.asn1.DERUTF8String(user)).build();
  }

  private static List<String> values(X500Name name, ASN1ObjectIdentifier type) {
    return Arrays.stream(name.getRDNs())
        .flatMap(part -> Arrays.stream(part.getTypesAndValues()))
        .filter(each -> each.getType().equals(type) && each.getValue() instanceof ASN1String)
        .map(each -> ((ASN1String) each.getValue()).getString())
        .toList();
  }
}
