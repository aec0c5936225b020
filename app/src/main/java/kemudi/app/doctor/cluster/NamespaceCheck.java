package kemudi.app.doctor.cluster;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Namespace;

/// Whether each namespace that was deleted is on its way out.
record NamespaceCheck(Sight sight) implements Check {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /// Pods have their grace periods, and claims wait for pods.
  private static final Duration PATIENCE_WITH_PODS = Duration.ofMinutes(5);

  private static final Pattern RESOURCE = Pattern.compile("(\\S+?)\\.? has \\d+ resource");

  @Override
  public String label() {
    return "namespaces";
  }

  @Override
  public Verdict examine() {
    List<Namespace> leaving =
        sight.list(Namespace.TYPE, "").stream().filter(Namespace::isDeleting).toList();
    List<Finding> stuck = leaving.stream().flatMap(namespace -> fault(namespace).stream()).toList();
    return stuck.isEmpty() && !leaving.isEmpty()
        ? new Verdict.Underway(leaving.size() + " being deleted")
        : Verdict.of(stuck, "none is stuck");
  }

  private Optional<Finding> fault(Namespace namespace) {
    String said =
        namespace.status().conditions().stream()
            .filter(condition -> condition.status().equals("True"))
            .map(condition -> condition.message() + ".")
            .collect(joining(" "));
    List<String> remaining = RESOURCE.matcher(said).results().map(match -> match.group(1)).toList();
    Instant deleted = namespace.metadata().deletionTimestampOr(sight.now());
    if (deleted
        .plus(remaining.contains("pods") ? PATIENCE_WITH_PODS : PATIENCE)
        .isAfter(sight.now())) {
      return Optional.empty();
    }
    String name = namespace.name();
    String cause = "Namespace " + name + " has been terminating since " + deleted + ". " + said;
    List<String> own =
        Stream.concat(
                namespace.metadata().finalizers().stream(), namespace.spec().finalizers().stream())
            .filter(finalizer -> !finalizer.equals("kubernetes"))
            .toList();
    Suspect suspect = Suspect.of(namespace);
    String release = "{\"metadata\":{\"finalizers\":null}}";
    String fix;
    if (remaining.contains("pods")) {
      fix = "Run `kemudi doctor pod/NAME -n " + name + "` for the pods that do not end.";
    } else if (!remaining.isEmpty()) {
      cause +=
          " Bring back the controller that owns them, or run the fix, which skips its clean-up.";
      fix =
          Shell.command(
                  List.of("kubectl", "-n", name, "get", String.join(",", remaining), "-o", "name"))
              + " | "
              + Shell.command(
                  List.of(
                      "xargs",
                      "-r",
                      "kubectl",
                      "-n",
                      name,
                      "patch",
                      "--type=merge",
                      "-p",
                      release));
    } else if (!own.isEmpty()) {
      cause += "It waits for its own finalizers: " + String.join(", ", own) + ".";
      fix =
          namespace.metadata().finalizers().isEmpty()
              ? "Start the controller that owns them, or take them out of spec.finalizers through the namespace's `finalize` subresource."
              : suspect.kubectl("patch", "--type=merge", "-p", release);
    } else {
      fix = "Mend what stops the deletion in " + name + "; a broken webhook is the usual cause.";
    }
    return Optional.of(ClusterCode.NAMESPACE_STUCK.at(suspect, cause.strip(), fix));
  }
}
