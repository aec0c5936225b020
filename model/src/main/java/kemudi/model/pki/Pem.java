package kemudi.model.pki;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/// Makes keys, and reads and writes their text form and that of certificates. Text that cannot be
/// read gives an [IllegalArgumentException].
public final class Pem {
  private Pem() {}

  public static KeyPair newKeyPair() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static String of(PrivateKey key) {
    return block("PRIVATE KEY", key.getEncoded());
  }

  public static String of(PublicKey key) {
    return block("PUBLIC KEY", key.getEncoded());
  }

  /// A key in the older SEC 1 form, whose label names its algorithm. The fabric8 client takes any
  /// key without such a label for RSA.
  static String forClients(KeyPair keys) {
    SubjectPublicKeyInfo publicPart =
        SubjectPublicKeyInfo.getInstance(keys.getPublic().getEncoded());
    BigInteger secret = ((java.security.interfaces.ECPrivateKey) keys.getPrivate()).getS();
    try {
      return block(
          "EC PRIVATE KEY",
          new ECPrivateKey(
                  256,
                  secret,
                  publicPart.getPublicKeyData(),
                  publicPart.getAlgorithm().getParameters())
              .getEncoded());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String block(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }

  /// The content of the first block with this label.
  public static byte[] content(String label, String text) {
    String opening = "-----BEGIN " + label + "-----";
    int start = text.indexOf(opening);
    int end = text.indexOf("-----END " + label + "-----", start);
    if (start < 0 || end < start + opening.length()) {
      throw new IllegalArgumentException("there is no PEM block of type " + label);
    }
    return Base64.getMimeDecoder().decode(text.substring(start + opening.length(), end));
  }

  /// The first certificate in a text.
  public static X509Certificate certificate(String text) {
    try {
      return (X509Certificate)
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(content("CERTIFICATE", text)));
    } catch (CertificateException e) {
      throw new IllegalArgumentException("the certificate cannot be read: " + e.getMessage(), e);
    }
  }

  public static PrivateKey privateKey(String text) {
    try {
      return KeyFactory.getInstance("EC")
          .generatePrivate(new PKCS8EncodedKeySpec(content("PRIVATE KEY", text)));
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("the private key cannot be read: " + e.getMessage(), e);
    }
  }

  public static PublicKey publicKey(String text) {
    try {
      return KeyFactory.getInstance("EC")
          .generatePublic(new X509EncodedKeySpec(content("PUBLIC KEY", text)));
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("the public key cannot be read: " + e.getMessage(), e);
    }
  }
}
