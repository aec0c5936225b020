package kemudi.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StreamCorruptedException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Streams files as a POSIX tar. Each has an extended header, so no name is too long and no file
/// too large. It reads only what it writes.
final class Tar {
  record Header(String path, long size, Instant modified) {}

  /// What should be a header is none.
  static final class NotTar extends StreamCorruptedException {
    NotTar() {
      super("a header in it makes no sense");
    }
  }

  private static final int BLOCK = 512;
  private static final int LONGEST_EXTENSION = 64 << 10;
  private static final long LARGEST_PLAIN_SIZE = (1L << 33) - 1;
  private static final Pattern EXTENSION =
      Pattern.compile(
          "\\d+ size=(\\d{1,18})\n\\d+ mtime=(\\d{1,12})\\.(\\d{9})\n\\d+ path=(.+)\n",
          Pattern.DOTALL);

  private Tar() {}

  static void write(OutputStream out, Header header, InputStream content) throws IOException {
    Instant modified =
        header.modified().isBefore(Instant.EPOCH) ? Instant.EPOCH : header.modified();
    byte[] extension =
        (field("size=" + header.size())
                + field(
                    String.format(
                        Locale.ROOT,
                        "mtime=%d.%09d",
                        modified.getEpochSecond(),
                        modified.getNano()))
                + field("path=" + header.path()))
            .getBytes(UTF_8);
    out.write(block('x', extension.length));
    out.write(extension);
    out.write(new byte[padding(extension.length)]);
    out.write(block('0', header.size()));
    copy(content, out, header.size());
    out.write(new byte[padding(header.size())]);
  }

  static void end(OutputStream out) throws IOException {
    out.write(new byte[2 * BLOCK]);
  }

  /// The next file, whose content must then be read by [#readContent], or nothing at the end.
  static Optional<Header> readHeader(InputStream in) throws IOException {
    byte[] first = exactly(in, BLOCK);
    if (Arrays.equals(first, new byte[BLOCK])) {
      return Optional.empty();
    }
    String octal = new String(first, 124, 11, UTF_8);
    long length = octal.matches("[0-7]{11}") ? Long.parseLong(octal, 8) : Long.MAX_VALUE;
    if (length <= LONGEST_EXTENSION && Arrays.equals(first, block('x', length))) {
      Matcher fields = EXTENSION.matcher(new String(exactly(in, (int) length), UTF_8));
      exactly(in, padding(length) + BLOCK);
      if (fields.matches()) {
        return Optional.of(
            new Header(
                fields.group(4),
                Long.parseLong(fields.group(1)),
                Instant.ofEpochSecond(
                    Long.parseLong(fields.group(2)), Long.parseLong(fields.group(3)))));
      }
    }
    throw new NotTar();
  }

  static void readContent(InputStream in, Header header, OutputStream out) throws IOException {
    copy(in, out, header.size());
    exactly(in, padding(header.size()));
  }

  /// A field begins with its own length, those digits included.
  private static String field(String text) {
    int rest = text.getBytes(UTF_8).length + 2;
    int length = rest + Integer.toString(rest + Integer.toString(rest).length()).length();
    return length + " " + text + "\n";
  }

  private static byte[] block(char type, long size) {
    byte[] block = new byte[BLOCK];
    put(block, 0, "file");
    put(block, 100, "0000600\0" + "0000000\0".repeat(2)); // mode, owner, group
    put(block, 124, octal(size > LARGEST_PLAIN_SIZE ? 0 : size, 11) + octal(0, 11));
    put(block, 148, " ".repeat(8) + type);
    put(block, 257, "ustar\0" + "00");
    int sum = 0;
    for (byte each : block) {
      sum += each;
    }
    put(block, 148, octal(sum, 6));
    return block;
  }

  private static String octal(long number, int digits) {
    String text = Long.toOctalString(number);
    return "0".repeat(digits - text.length()) + text + "\0";
  }

  private static void put(byte[] block, int offset, String text) {
    System.arraycopy(text.getBytes(UTF_8), 0, block, offset, text.length());
  }

  private static int padding(long size) {
    return Math.floorMod(-size, BLOCK);
  }

  private static byte[] exactly(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }

  private static void copy(InputStream in, OutputStream out, long size) throws IOException {
    byte[] buffer = new byte[(int) Math.min(size, 64 << 10)];
    for (long left = size; left > 0; ) {
      int read = in.read(buffer, 0, (int) Math.min(left, buffer.length));
      if (read < 0) {
        throw new EOFException();
      }
      out.write(buffer, 0, read);
      left -= read;
    }
  }
}
