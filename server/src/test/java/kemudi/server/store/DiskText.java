package kemudi.server.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// What someone who has the disk can read.
final class DiskText {
  private DiskText() {}

  /// Every file under a folder, without the zeros that databases are padded with.
  static String under(Path folder) throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        text.append(Files.readString(file, ISO_8859_1).replace("\0", ""));
      }
    }
    return text.toString();
  }
}
