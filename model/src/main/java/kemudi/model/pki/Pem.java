package kemudi.model.pki;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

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

  public static String of(X509Certificate certificate) {
    try {
      return block("CERTIFICATE", certificate.getEncoded());
    } catch (CertificateException e) {
      throw new IllegalStateException(e);
    }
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

  /// Every certificate in a text, which has at least one.
  public static List<X509Certificate> certificates(String text) {
    String opening = "-----BEGIN CERTIFICATE-----";
    int first = Math.max(text.indexOf(opening), 0);
    return Stream.of(text.substring(first).split("(?=" + opening + ")"))
        .map(Pem::certificate)
        .toList();
  }

  /// Whether a chain, given leaf first, leads to one of these authorities. Dates do not count.
  public static boolean isSignedBy(List<X509Certificate> chain, List<X509Certificate> authorities) {
    X509Certificate leaf = chain.getFirst();
    return authorities.stream()
            .anyMatch(authority -> authority.equals(leaf) || signed(authority, leaf))
        || (chain.size() > 1
            && signed(chain.get(1), leaf)
            && isSignedBy(chain.subList(1, chain.size()), authorities));
  }

  private static boolean signed(X509Certificate issuer, X509Certificate certificate) {
    try {
      certificate.verify(issuer.getPublicKey());
      return true;
    } catch (GeneralSecurityException _) {
      return false;
    }
  }

  /// The first private key in a text, of any algorithm, in any of the forms that openssl writes.
  public static PrivateKey anyPrivateKey(String text) {
    try (PEMParser blocks = new PEMParser(new StringReader(text))) {
      for (Object block = blocks.readObject(); block != null; block = blocks.readObject()) {
        if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
            instanceof PrivateKeyInfo key) {
          return new JcaPEMKeyConverter().getPrivateKey(key);
        }
      }
    } catch (IOException | IllegalStateException e) {
      throw new IllegalArgumentException("the private key is damaged", e);
    }
    throw new IllegalArgumentException(
        text.contains("ENCRYPTED")
            ? "the private key has a passphrase"
            : "there is no PEM block of a private key");
  }

  /// Whether two keys belong together.
  public static boolean isPair(PrivateKey secret, PublicKey open) {
    try {
      Signature signature =
          Signature.getInstance(
              switch (open.getAlgorithm()) {
                case "EC" -> "SHA256withECDSA";
                case "RSA" -> "SHA256withRSA";
                default -> open.getAlgorithm();
              });
      signature.initSign(secret);
      byte[] proof = signature.sign();
      signature.initVerify(open);
      return signature.verify(proof);
    } catch (GeneralSecurityException _) {
      return false;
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
