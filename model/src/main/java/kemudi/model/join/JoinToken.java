package kemudi.model.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import kemudi.model.lifecycle.Problem;
import kemudi.model.value.NameRule;

/// All that a machine needs to join, as one word.
///
/// @param hosts the server's addresses and names, best first
/// @param authorityHash see [#hashOf], in hexadecimal
/// @param secret [#SECRET_BYTES] bytes in hexadecimal
/// @param forServer whether it makes a server; the cluster goes by its own record, not by this
public record JoinToken(
    List<String> hosts,
    int port,
    String authorityHash,
    String secret,
    Instant expiry,
    boolean forServer) {
  public static final int SECRET_BYTES = 16;
  private static final String PREFIX = "kemudi1_";
  private static final String SERVER_PREFIX = PREFIX + "server_";
  private static final int HASH_BYTES = 32;
  private static final HexFormat HEX = HexFormat.of();

  /// One that makes a worker.
  public JoinToken(
      List<String> hosts, int port, String authorityHash, String secret, Instant expiry) {
    this(hosts, port, authorityHash, secret, expiry, false);
  }

  /// The SHA-256 of an authority's certificate.
  public static String hashOf(X509Certificate authority) {
    try {
      return sha256(authority.getEncoded());
    } catch (CertificateEncodingException e) {
      throw new IllegalArgumentException(e);
    }
  }

  public static String sha256(byte[] content) {
    try {
      return HEX.formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /// The word. It begins with a checksum, so that a bad copy is not taken for a wrong secret.
  public String text() {
    byte[] names = String.join(",", hosts).getBytes(UTF_8);
    byte[] bytes =
        ByteBuffer.allocate(
                Integer.BYTES
                    + HASH_BYTES
                    + SECRET_BYTES
                    + Long.BYTES
                    + Character.BYTES
                    + names.length)
            .putInt(0)
            .put(HEX.parseHex(authorityHash))
            .put(HEX.parseHex(secret))
            .putLong(expiry.toEpochMilli())
            .putChar((char) port)
            .put(names)
            .array();
    ByteBuffer.wrap(bytes).putInt(checksum(bytes));
    return (forServer ? SERVER_PREFIX : PREFIX)
        + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  /// Reads a word, even one that a terminal has wrapped. Throws a [Problem] for anything else.
  public static JoinToken parse(String text) {
    String word = text.replaceAll("[\\s\\uFEFF]", "");
    if (!word.startsWith(PREFIX)) {
      throw mangled("is not a kemudi join token, which begins with " + PREFIX);
    }
    try {
      boolean forServer = word.startsWith(SERVER_PREFIX);
      byte[] bytes =
          Base64.getUrlDecoder()
              .decode(word.substring((forServer ? SERVER_PREFIX : PREFIX).length()));
      ByteBuffer in = ByteBuffer.wrap(bytes);
      if (in.getInt() == checksum(bytes)) {
        String hash = HEX.formatHex(take(in, HASH_BYTES));
        String secret = HEX.formatHex(take(in, SECRET_BYTES));
        Instant expiry = Instant.ofEpochMilli(in.getLong());
        int port = in.getChar();
        List<String> hosts = List.of(new String(take(in, in.remaining()), UTF_8).split(",", -1));
        JoinToken token = new JoinToken(hosts, port, hash, secret, expiry, forServer);
        // The last letter has spare bits, which the checksum does not see.
        if (hosts.stream().allMatch(NameRule.DNS_SUBDOMAIN::accepts) && token.text().equals(word)) {
          return token;
        }
      }
    } catch (IllegalArgumentException | BufferUnderflowException _) {
      // It is as damaged as one whose checksum is wrong.
    }
    throw mangled("is damaged: part of it is missing or has changed");
  }

  private static byte[] take(ByteBuffer in, int count) {
    byte[] bytes = new byte[count];
    in.get(bytes);
    return bytes;
  }

  private static int checksum(byte[] bytes) {
    CRC32 sum = new CRC32();
    sum.update(bytes, Integer.BYTES, bytes.length - Integer.BYTES);
    return (int) sum.getValue();
  }

  private static Problem mangled(String how) {
    return new Problem(
        "token-mangled",
        "The token " + how,
        "Copy the whole word that `kemudi token` prints on the server.");
  }

  /// Leaves the secret out, so that it cannot reach a log.
  @Override
  public String toString() {
    return "JoinToken" + hosts;
  }
}
