package kemudi.app.doctor.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// The end of a log file.
public final class LogTail {
  private static final int MOST_BYTES = 256 << 10;
  private static final int LONGEST_QUOTE = 400;

  private LogTail() {}

  /// The last whole lines; none if the file cannot be read.
  public static List<String> of(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      long skipped = in.skip(Math.max(0, Files.size(file) - MOST_BYTES));
      return new String(in.readNBytes(MOST_BYTES), UTF_8)
          .lines()
          .skip(skipped > 0 ? 1 : 0)
          .filter(line -> !line.isBlank())
          .toList();
    } catch (IOException _) {
      return List.of();
    }
  }

  /// A line without its stack trace, short enough for a finding.
  static String quote(String line) {
    String words = line.replaceFirst(" \\| +at .*", "").strip();
    return "\""
        + (words.length() > LONGEST_QUOTE ? words.substring(0, LONGEST_QUOTE) + "…" : words)
        + "\"";
  }
}
