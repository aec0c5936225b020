package kemudi.model.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Where each node finds a certificate with its chain, and the key, both as PEM text.
public record CertificateFiles(Path certificate, Path key) {
  static Optional<CertificateFiles> parse(String text) {
    if (text.isBlank()) {
      return Optional.empty();
    }
    List<String> paths = Stream.of(text.split(",", -1)).map(String::strip).toList();
    if (paths.size() != 2 || !paths.stream().allMatch(path -> path.matches("/\\P{Cntrl}*"))) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not of the form /path/fullchain.pem,/path/key.pem");
    }
    return Optional.of(new CertificateFiles(Path.of(paths.getFirst()), Path.of(paths.getLast())));
  }
}
