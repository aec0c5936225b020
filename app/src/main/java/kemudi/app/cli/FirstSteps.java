package kemudi.app.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Shell;
import kemudi.app.login.Home;

/// What a newcomer lacks for the commands that our messages name, and how to get it.
final class FirstSteps {
  /// Where people keep programs of their own, which the PATH under `sudo` leaves out.
  private static final List<String> OWN_FOLDERS = List.of(".local/bin", "bin");

  private FirstSteps() {}

  /// `find` gives the place of an installed program, by its name or path.
  static List<String> advice(
      Map<String, String> environment, Function<String, Optional<Path>> find) {
    List<String> advice = new ArrayList<>();
    String launcher = environment.get("KEMUDI_LAUNCHER");
    if (launcher != null && find.apply("kemudi").isEmpty()) {
      advice.add(
          "To call it as plain `kemudi`, as its messages do, run `sudo ln -s "
              + Shell.word(Path.of(launcher).toAbsolutePath().normalize().toString())
              + " /usr/local/bin/kemudi`.");
    }
    Stream<String> ownCopies =
        Home.ofCaller(environment).stream()
            .flatMap(home -> OWN_FOLDERS.stream().map(home.folder()::resolve))
            .map(folder -> folder.resolve("kubectl").toString());
    if (Stream.concat(Stream.of("kubectl"), ownCopies).map(find).allMatch(Optional::isEmpty)) {
      advice.add(
          "No kubectl was found. `deploy`, `status`, `doctor` and `dashboard` need none. To get it, run `curl -fLO https://dl.k8s.io/release/v1.34.1/bin/linux/"
              + System.getProperty("os.arch", "amd64").replace("aarch64", "arm64")
              + "/kubectl && sudo install kubectl /usr/local/bin`.");
    }
    return advice;
  }
}
