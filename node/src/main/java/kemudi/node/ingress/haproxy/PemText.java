package kemudi.node.ingress.haproxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import kemudi.model.pki.Pem;

/// Cuts what people give as PEM down to the blocks that HAProxy should see.
public final class PemText {
  /// A block with headers does not match, so no key that would ask for a password gets through.
  private static final Pattern BLOCK =
      Pattern.compile(
          "-----BEGIN (CERTIFICATE|(?:RSA |EC )?PRIVATE KEY)-----([A-Za-z0-9+/=\\s]++)-----END \\1-----");

  private PemText() {}

  /// The certificates and the first key.
  public static String identity(String text) {
    return authority(text) + blocks(text, "KEY").stream().findFirst().orElse("");
  }

  /// The certificates alone.
  public static String authority(String text) {
    return String.join("", blocks(text, "CERTIFICATE"));
  }

  private static List<String> blocks(String text, String kind) {
    try {
      return BLOCK
          .matcher(text)
          .results()
          .filter(block -> block.group(1).endsWith(kind))
          .map(block -> Pem.block(block.group(1), Base64.getMimeDecoder().decode(block.group(2))))
          .distinct()
          .toList();
    } catch (IllegalArgumentException _) {
      return List.of();
    }
  }

  /// A name that only this text has.
  static String fileName(String pem) {
    try {
      return HexFormat.of()
              .formatHex(MessageDigest.getInstance("SHA-256").digest(pem.getBytes(UTF_8)))
          + ".pem";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
