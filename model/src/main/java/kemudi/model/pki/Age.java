package kemudi.model.pki;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.KDF;
import javax.crypto.Mac;
import javax.crypto.spec.HKDFParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.generators.SCrypt;

/// Encrypts a stream with a passphrase in version 1 of the age format, so that the `age` program
/// opens it too: scrypt wraps a random key, and ChaCha20-Poly1305 seals numbered chunks, of which
/// the last is marked. No byte is handed out before its chunk has proved authentic.
public final class Age {
  /// How every such stream begins.
  public static final String MAGIC = "age-encryption.org/v1\n";

  /// The passphrase does not open the stream, or the first bytes are damaged.
  public static final class WrongPassphrase extends IOException {}

  /// As a power of two: scrypt then needs 128 MiB.
  private static final int WORK = 17;

  private static final int CHUNK = 64 << 10;
  private static final int TAG = 16;
  private static final int RANDOM_BYTES = 16;
  private static final int LONGEST_HEADER = 256;
  private static final Pattern HEADER =
      Pattern.compile(
          "("
              + Pattern.quote(MAGIC)
              + "-> scrypt (B{22}) ([1-9][0-9]?)\n(B{43})\n---) (B{43})\n"
                  .replace("B", "[A-Za-z0-9+/]"));

  private Age() {}

  /// The stream is whole only once it is closed, which closes `out`.
  public static OutputStream encrypting(OutputStream out, String passphrase) throws IOException {
    return encrypting(out, passphrase, WORK);
  }

  static OutputStream encrypting(OutputStream out, String passphrase, int work) throws IOException {
    byte[] fileKey = random();
    byte[] salt = random();
    byte[] nonce = random();
    byte[] wrapped = crypt(Cipher.ENCRYPT_MODE, stretch(passphrase, salt, work), 0, false, fileKey);
    String header =
        MAGIC + "-> scrypt " + base64(salt) + " " + work + "\n" + base64(wrapped) + "\n---";
    out.write((header + " " + mac(fileKey, header) + "\n").getBytes(UTF_8));
    out.write(nonce);
    return new Sealer(out, derive(fileKey, nonce, "payload"));
  }

  public static InputStream decrypting(InputStream in, String passphrase) throws IOException {
    Matcher header = HEADER.matcher(readHeader(in));
    if (!header.matches()) {
      throw new StreamCorruptedException("its header is not that of a file with a passphrase");
    }
    int work = Integer.parseInt(header.group(3));
    if (work > 20 || 1024L << work > Runtime.getRuntime().maxMemory() / 3 * 2) {
      throw new StreamCorruptedException("its passphrase would take too much memory to try");
    }
    byte[] key = stretch(passphrase, Base64.getDecoder().decode(header.group(2)), work);
    byte[] fileKey;
    try {
      fileKey =
          crypt(Cipher.DECRYPT_MODE, key, 0, false, Base64.getDecoder().decode(header.group(4)));
    } catch (StreamCorruptedException _) {
      throw new WrongPassphrase();
    }
    if (!MessageDigest.isEqual(
        mac(fileKey, header.group(1)).getBytes(UTF_8), header.group(5).getBytes(UTF_8))) {
      throw new StreamCorruptedException("its header has been changed");
    }
    return new Opener(in, derive(fileKey, in.readNBytes(RANDOM_BYTES), "payload"));
  }

  private static String readHeader(InputStream in) throws IOException {
    StringBuilder text = new StringBuilder();
    for (int lines = 0; lines < 4 && text.length() < LONGEST_HEADER; ) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      text.append((char) next);
      lines += next == '\n' ? 1 : 0;
    }
    return text.toString();
  }

  private static final class Sealer extends OutputStream {
    private final OutputStream out;
    private final byte[] key;
    private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK);
    private long number;
    private boolean closed;

    Sealer(OutputStream out, byte[] key) {
      this.out = out;
      this.key = key;
    }

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; done < length; ) {
        if (!chunk.hasRemaining()) { // only now is it known not to be the last
          seal(false);
        }
        int part = Math.min(length - done, chunk.remaining());
        chunk.put(bytes, offset + done, part);
        done += part;
      }
    }

    private void seal(boolean last) throws IOException {
      byte[] plain = new byte[chunk.flip().remaining()];
      chunk.get(plain).clear();
      out.write(crypt(Cipher.ENCRYPT_MODE, key, number++, last, plain));
    }

    @Override
    public void close() throws IOException {
      try (out) {
        if (!closed) {
          closed = true;
          seal(true);
        }
      }
    }
  }

  private static final class Opener extends InputStream {
    private final PushbackInputStream in;
    private final byte[] key;
    private ByteArrayInputStream chunk = new ByteArrayInputStream(new byte[0]);
    private long number;
    private boolean ended;

    Opener(InputStream in, byte[] key) {
      this.in = new PushbackInputStream(in);
      this.key = key;
    }

    @Override
    public int read() throws IOException {
      return current().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return length == 0 ? 0 : current().read(bytes, offset, length);
    }

    private ByteArrayInputStream current() throws IOException {
      while (chunk.available() == 0 && !ended) {
        byte[] sealed = in.readNBytes(CHUNK + TAG);
        int following = in.read();
        if (following >= 0) {
          in.unread(following);
        } else if (sealed.length < TAG) {
          throw new EOFException();
        }
        chunk =
            new ByteArrayInputStream(
                crypt(Cipher.DECRYPT_MODE, key, number++, following < 0, sealed));
        ended = following < 0;
      }
      return chunk;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  private static byte[] crypt(int mode, byte[] key, long number, boolean last, byte[] input)
      throws StreamCorruptedException {
    byte[] nonce = new byte[12];
    ByteBuffer.wrap(nonce).putLong(3, number).put(11, (byte) (last ? 1 : 0));
    try {
      Cipher cipher = Cipher.getInstance("ChaCha20-Poly1305");
      cipher.init(mode, new SecretKeySpec(key, "ChaCha20"), new IvParameterSpec(nonce));
      return cipher.doFinal(input);
    } catch (AEADBadTagException _) {
      throw new StreamCorruptedException("a part of it is not as it was encrypted");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] stretch(String passphrase, byte[] salt, int work) {
    byte[] label = "age-encryption.org/v1/scrypt".getBytes(UTF_8);
    byte[] labelled = Arrays.copyOf(label, label.length + salt.length);
    System.arraycopy(salt, 0, labelled, label.length, salt.length);
    return SCrypt.generate(passphrase.getBytes(UTF_8), labelled, 1 << work, 8, 1, 32);
  }

  private static byte[] derive(byte[] fileKey, byte[] salt, String purpose) {
    try {
      return KDF.getInstance("HKDF-SHA256")
          .deriveData(
              HKDFParameterSpec.ofExtract()
                  .addIKM(fileKey)
                  .addSalt(salt)
                  .thenExpand(purpose.getBytes(UTF_8), 32));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String mac(byte[] fileKey, String header) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(derive(fileKey, new byte[0], "header"), "HmacSHA256"));
      return base64(mac.doFinal(header.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] random() {
    byte[] bytes = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(bytes);
    return bytes;
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().withoutPadding().encodeToString(bytes);
  }
}
