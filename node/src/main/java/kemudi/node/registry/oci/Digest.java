package kemudi.node.registry.oci;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import kemudi.node.registry.oci.RegistryError.Code;

/// The hash by which content is known, such as `sha256:` and 64 hexadecimal digits.
public record Digest(String algorithm, String hex) implements Reference {
  public static final String SHA256 = "sha256";

  private static final Pattern FORM = Pattern.compile("sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}");

  /// Below this size, loading a native library costs more than it saves.
  private static final long NATIVE_FROM = 4 << 20;

  public Digest {
    if (!FORM.matcher(algorithm + ":" + hex).matches()) {
      throw invalid(algorithm + ":" + hex);
    }
  }

  public static Digest parse(String text) {
    int colon = text.indexOf(':');
    if (colon < 0) {
      throw invalid(text);
    }
    return new Digest(text.substring(0, colon), text.substring(colon + 1));
  }

  public static Digest of(byte[] content) {
    return of(SHA256, content);
  }

  public static Digest of(String algorithm, byte[] content) {
    return new Digest(algorithm, HexFormat.of().formatHex(jdk(algorithm).digest(content)));
  }

  public static Digest of(String algorithm, Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return of(algorithm, channel, channel.size());
    }
  }

  /// The digest of what is left in a channel, which is about `size` bytes.
  public static Digest of(String algorithm, ReadableByteChannel channel, long size)
      throws IOException {
    Optional<LibCrypto> library = size < NATIVE_FROM ? Optional.empty() : LibCrypto.ofThisMachine();
    byte[] hash =
        library.isPresent() ? library.get().hash(algorithm, channel) : hash(algorithm, channel);
    return new Digest(algorithm, HexFormat.of().formatHex(hash));
  }

  private static byte[] hash(String algorithm, ReadableByteChannel channel) throws IOException {
    MessageDigest hash = jdk(algorithm);
    ByteBuffer buffer = ByteBuffer.allocate(64 << 10);
    while (channel.read(buffer.clear()) >= 0) {
      hash.update(buffer.flip());
    }
    return hash.digest();
  }

  private static MessageDigest jdk(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm.equals(SHA256) ? "SHA-256" : "SHA-512");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this JDK lacks " + algorithm, e);
    }
  }

  private static RegistryError invalid(String text) {
    return Code.DIGEST_INVALID.because(
        "\""
            + text
            + "\" is not a digest: give sha256: or sha512: and the whole hash in lower-case hexadecimal");
  }

  @Override
  public String toString() {
    return algorithm + ":" + hex;
  }
}
