package kemudi.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/// The source tree under test.
public final class Checkout {
  /// Surefire runs a module's tests in the module's folder.
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  public static final Path LAUNCHER = ROOT.resolve("kemudi");

  private Checkout() {}

  /// A file's text, by its path from the root.
  public static String read(String path) {
    try {
      return Files.readString(ROOT.resolve(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Builds on the machine itself, because hosts have no way out.
  static void build() {
    Run.of(List.of(LAUNCHER.toString(), "version"), "", Duration.ofMinutes(20)).output();
  }
}
