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
    List<Path> paths = Stream.of(text.split(",", -1)).map(String::strip).map(Path::of).toList();
    if (paths.size() != 2 || !paths.stream().allMatch(Path::isAbsolute)) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not of the form /path/fullchain.pem,/path/key.pem");
    }
    return Optional.of(new CertificateFiles(paths.getFirst(), paths.getLast()));
  }
}
