package kemudi.app.doctor.login;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Shell;

/// The entries in use, out of all the files of a [Choice].
record Context(Entry context, Entry cluster, Entry user, List<Finding> slips) {
  /// Throws [Unusable] if the files do not lead to a cluster and a user.
  static Context of(Choice choice) {
    // As with kubectl, a list may name files that do not exist.
    List<KubeconfigFile> files =
        choice.files().stream()
            .filter(file -> !Files.notExists(file))
            .map(KubeconfigFile::read)
            .toList();
    if (files.isEmpty()) {
      throw new Unusable(missing(choice));
    }
    List<Finding> slips = new ArrayList<>();
    files.forEach(file -> slips.addAll(file.slips()));
    try {
      Entry context = current(files, choice.context());
      slips.addAll(KubeconfigFile.unknownKeys(context));
      Entry cluster = referred(files, context, "cluster");
      Entry user = referred(files, context, "user");
      Stream.of(cluster, user).map(KubeconfigFile::unknownKeys).forEach(slips::addAll);
      return new Context(context, cluster, user, slips);
    } catch (Unusable e) {
      throw slips.isEmpty() ? e : new Unusable(slips.getFirst().causing(e.finding()));
    }
  }

  private static Finding missing(Choice choice) {
    return LoginCode.KUBECONFIG_MISSING.in(
        choice.files().isEmpty() ? Path.of("~/.kube/config") : choice.files().getFirst(),
        choice.files().isEmpty()
            ? "You have no kubeconfig, and this machine is not a server."
            : "There is no file "
                + choice.files().stream().map(Path::toString).collect(joining(" or "))
                + ".",
        "Save what `sudo kemudi kubeconfig` prints on a server as ~/.kube/config, or name a file with --kubeconfig.");
  }

  private static Entry current(List<KubeconfigFile> files, String chosen) {
    String name =
        Stream.concat(Stream.of(chosen), files.stream().map(KubeconfigFile::currentContext))
            .filter(each -> !each.isEmpty())
            .findFirst()
            .orElse("");
    List<Entry> contexts = all(files, "context");
    Path first = files.getFirst().path();
    return named(contexts, name)
        .orElseThrow(
            () ->
                new Unusable(
                    LoginCode.KUBECONFIG_INCOMPLETE.in(
                        first,
                        (name.isEmpty()
                                ? "No context is current, so kubectl would call localhost:8080. "
                                : "There is no context \"" + name + "\". ")
                            + present(contexts, "context"),
                        contexts.isEmpty()
                            ? LoginCode.RENEW
                            : chosen.isEmpty()
                                ? kubectlConfig(first, "use-context", contexts.getFirst().name())
                                : "Give --context one of those.")));
  }

  private static Entry referred(List<KubeconfigFile> files, Entry context, String kind) {
    String name = context.text(kind);
    List<Entry> entries = all(files, kind);
    return named(entries, name)
        .orElseThrow(
            () ->
                new Unusable(
                    LoginCode.KUBECONFIG_INCOMPLETE.in(
                        context.file(),
                        "The %s names %s. %s"
                            .formatted(
                                context,
                                name.isEmpty()
                                    ? "no " + kind
                                    : kind + " \"" + name + "\", which does not exist",
                                present(entries, kind)),
                        entries.isEmpty()
                            ? LoginCode.RENEW
                            : kubectlConfig(
                                context.file(),
                                "set-context",
                                context.name(),
                                "--" + kind + "=" + entries.getFirst().name()))));
  }

  static String kubectlConfig(Path file, String... words) {
    return Shell.command(
        Stream.concat(
                Stream.of("kubectl", "--kubeconfig", file.toString(), "config"), Stream.of(words))
            .toList());
  }

  private static List<Entry> all(List<KubeconfigFile> files, String kind) {
    return files.stream()
        .flatMap(file -> file.entries().stream())
        .filter(entry -> entry.kind().equals(kind))
        .toList();
  }

  private static Optional<Entry> named(List<Entry> entries, String name) {
    return entries.stream().filter(entry -> entry.name().equals(name)).findFirst();
  }

  private static String present(List<Entry> entries, String kind) {
    return entries.isEmpty()
        ? "It has no " + kind + " at all."
        : "Its " + kind + "s: " + entries.stream().map(Entry::name).collect(joining(", ")) + ".";
  }
}
