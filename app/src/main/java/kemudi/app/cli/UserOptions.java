package kemudi.app.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import kemudi.app.login.Applicant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// Whom a kubeconfig or a link to the dashboard is for.
final class UserOptions {
  @Option(
      names = "--user",
      paramLabel = "U",
      description = "A user who may do only what RBAC grants. Default: the administrator.")
  @Nullable String user;

  @Option(
      names = "--group",
      paramLabel = "G",
      description = "A group of that user. It may be repeated.")
  List<String> groups = new ArrayList<>();

  @Option(
      names = "--role",
      paramLabel = "R",
      description = "A role to bind to the user in the namespace, such as view, edit or admin.")
  String role = "";

  Applicant applicant(Duration life, String namespace) {
    if (user != null) {
      Applicant.requireName("user", user);
    }
    return new Applicant(user == null ? "" : user, groups, life, namespace, role);
  }
}
