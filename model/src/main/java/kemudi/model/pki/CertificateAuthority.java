package kemudi.model.pki;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/// A cluster's own certificate authority.
public final class CertificateAuthority {
  /// The usual life of a certificate.
  public static final Duration LEAF_LIFE = Duration.ofDays(365);

  private static final Duration OWN_LIFE = Duration.ofDays(20 * 365);

  /// Certificates are valid from a little before they are made, for machines whose clocks lag.
  private static final Duration SKEW = Duration.ofHours(1);

  private static final SecureRandom RANDOM = new SecureRandom();

  private final String pem;
  private final X509Certificate certificate;
  private final PrivateKey key;
  private final InstantSource clock;
  private volatile Duration life = LEAF_LIFE;

  /// Adds what is peculiar to one certificate.
  @FunctionalInterface
  public interface Extensions {
    void addTo(X509v3CertificateBuilder certificate) throws IOException;
  }

  private CertificateAuthority(String bundle, InstantSource clock) {
    this.pem = Pem.block("CERTIFICATE", Pem.content("CERTIFICATE", bundle));
    this.certificate = Pem.certificate(bundle);
    this.key = Pem.privateKey(bundle);
    this.clock = clock;
  }

  public static CertificateAuthority create(String name, InstantSource clock) {
    return new CertificateAuthority(newBundle(name, clock.instant()), clock);
  }

  /// Opens the authority whose certificate and key are in a file, making it if there is no file.
  public static CertificateAuthority open(Path file, String name, InstantSource clock) {
    try {
      if (!Files.exists(file)) {
        SafeFiles.writeSecret(file, newBundle(name, clock.instant()));
      }
      return new CertificateAuthority(Files.readString(file), clock);
    } catch (IOException | IllegalArgumentException e) {
      throw new Problem(
          "authority-unreadable",
          "The certificate authority in " + file + " cannot be used: " + e.getMessage(),
          "Put the file back from a backup; without it no existing credential works.",
          e);
    }
  }

  /// The authority's certificate as PEM text.
  public String pem() {
    return pem;
  }

  public X509Certificate certificate() {
    return certificate;
  }

  /// When one of our certificates was made, which is later than it became valid.
  public static Instant issueTime(X509Certificate certificate) {
    return certificate.getNotBefore().toInstant().plus(SKEW);
  }

  /// 256 bits for one purpose, the same for all who have this authority's key and for nobody else.
  public byte[] secretFor(String purpose) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(((ECPrivateKey) key).getS().toByteArray(), mac.getAlgorithm()));
      return mac.doFinal(purpose.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("cannot derive a secret", e);
    }
  }

  /// Sets the life of the certificates that are made from now on, unless they are given their own.
  public void certifyFor(Duration newLife) {
    life = newLife;
  }

  /// Whether to replace a certificate that has the usual life. So it is if it would outlast a new
  /// one, because that life was cut or the clock was far ahead when it was made.
  public boolean isDue(Identity identity) {
    Instant now = clock.instant();
    return identity.isDue(now)
        || Pem.certificate(identity.certificate())
            .getNotAfter()
            .toInstant()
            .isAfter(now.plus(life).plusSeconds(60));
  }

  /// A new key and a certificate with which to call servers.
  public Identity client(Subject subject) {
    return client(subject, life);
  }

  public Identity client(Subject subject, Duration ownLife) {
    KeyPair keys = Pem.newKeyPair();
    String certified =
        leaf(subject, keys.getPublic(), List.of(), ownLife, KeyPurposeId.id_kp_clientAuth);
    return new Identity(certified, Pem.forClients(keys), pem);
  }

  /// A new key and a certificate with which to serve these names and addresses.
  public Identity server(Subject subject, Collection<String> hosts) {
    KeyPair keys = Pem.newKeyPair();
    return new Identity(
        certifyServer(subject, keys.getPublic(), hosts), Pem.of(keys.getPrivate()), pem);
  }

  /// A new key and a certificate with which both to serve these hosts and to call its like.
  public Identity peer(Subject subject, Collection<String> hosts) {
    KeyPair keys = Pem.newKeyPair();
    String certified =
        leaf(
            subject,
            keys.getPublic(),
            hosts,
            life,
            KeyPurposeId.id_kp_serverAuth,
            KeyPurposeId.id_kp_clientAuth);
    return new Identity(certified, Pem.forClients(keys), pem);
  }

  /// Like [#client] for a key that stays with its owner. Returns the certificate as PEM text.
  public String certifyClient(Subject subject, PublicKey key) {
    return leaf(subject, key, List.of(), life, KeyPurposeId.id_kp_clientAuth);
  }

  /// Like [#server] for a key that stays with its owner. Returns the certificate as PEM text.
  public String certifyServer(Subject subject, PublicKey key, Collection<String> hosts) {
    return leaf(subject, key, hosts, life, KeyPurposeId.id_kp_serverAuth);
  }

  /// Certifies someone else's key, and returns the certificate as PEM text.
  public String sign(
      X500Name subject, SubjectPublicKeyInfo publicKey, Duration life, Extensions extensions) {
    X500Name issuer = X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
    X509v3CertificateBuilder draft = draft(issuer, subject, publicKey, clock.instant(), life);
    try {
      draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(false));
      draft.addExtension(
          Extension.authorityKeyIdentifier,
          false,
          new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate.getPublicKey()));
      extensions.addTo(draft);
      return signed(draft, key);
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("cannot sign a certificate for " + subject, e);
    }
  }

  private String leaf(
      Subject subject,
      PublicKey key,
      Collection<String> hosts,
      Duration life,
      KeyPurposeId... purposes) {
    GeneralName[] names =
        hosts.stream()
            .distinct()
            .map(
                host ->
                    new GeneralName(
                        IpAddress.tryParse(host).isPresent()
                            ? GeneralName.iPAddress
                            : GeneralName.dNSName,
                        host))
            .toArray(GeneralName[]::new);
    Extensions extensions =
        draft -> {
          draft.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
          draft.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
          if (names.length > 0) {
            draft.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
          }
        };
    return sign(subject.name(), publicPart(key), life, extensions);
  }

  private static String newBundle(String name, Instant now) {
    KeyPair keys = Pem.newKeyPair();
    X500Name self = Subject.of(name).name();
    X509v3CertificateBuilder draft = draft(self, self, publicPart(keys.getPublic()), now, OWN_LIFE);
    try {
      draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
      draft.addExtension(
          Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.digitalSignature));
      draft.addExtension(
          Extension.subjectKeyIdentifier,
          false,
          new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
      return signed(draft, keys.getPrivate()) + Pem.of(keys.getPrivate());
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("cannot make a certificate authority", e);
    }
  }

  private static SubjectPublicKeyInfo publicPart(PublicKey key) {
    return SubjectPublicKeyInfo.getInstance(key.getEncoded());
  }

  private static X509v3CertificateBuilder draft(
      X500Name issuer, X500Name subject, SubjectPublicKeyInfo key, Instant now, Duration life) {
    return new X509v3CertificateBuilder(
        issuer,
        new BigInteger(127, RANDOM),
        Date.from(now.minus(SKEW)),
        Date.from(now.plus(life)),
        Locale.ROOT,
        subject,
        key);
  }

  private static String signed(X509v3CertificateBuilder draft, PrivateKey key)
      throws IOException, OperatorCreationException {
    return Pem.block(
        "CERTIFICATE",
        draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key)).getEncoded());
  }
}
