package kemudi.app.doctor.login;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.login.Home;

/// Which kubeconfig is in use.
///
/// @param files to be merged, the first winning; none if the caller has no kubeconfig at all
/// @param context "" for the current one
/// @param deliberate whether the caller named the files or the context
public record Choice(List<Path> files, String context, boolean deliberate) {
  /// Chooses as kubectl does: the flag, else `KUBECONFIG`, else `~/.kube/config`. Failing those it
  /// takes the administrator's.
  public static Choice of(
      Optional<Path> flag, String context, Map<String, String> environment, Path administrators) {
    List<Path> listed =
        Stream.of(environment.getOrDefault("KUBECONFIG", "").split(":"))
            .filter(entry -> !entry.isEmpty())
            .map(Path::of)
            .distinct()
            .toList();
    if (flag.isPresent() || !listed.isEmpty()) {
      return new Choice(flag.map(List::of).orElse(listed), context, true);
    }
    Optional<Path> usual =
        Home.ofCaller(environment)
            .map(home -> home.folder().resolve(".kube/config"))
            .filter(file -> Files.exists(file) && !KubeconfigFile.isBlank(file))
            .or(() -> Optional.of(administrators).filter(Files::exists));
    return new Choice(usual.stream().toList(), context, !context.isEmpty());
  }

  public static Choice of(Path file) {
    return new Choice(List.of(file), "", true);
  }
}
