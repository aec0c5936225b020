package kemudi.server.apply;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import kemudi.model.api.meta.StatusCause;
import kemudi.model.client.ApiException;

/// Refuses an apply that would change fields which others own.
final class Conflicts {
  private Conflicts() {}

  /// Throws a 409 that names each owner of a field in `written`, if there is one.
  static void refuse(FieldSet written, Owners others) {
    List<StatusCause> causes = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (Owner owner :
        others.all().stream()
            .sorted(Comparator.comparing(Owner::manager).thenComparing(Owner.ORDER))
            .toList()) {
      List<String> paths = written.intersection(owner.fields()).paths();
      if (!paths.isEmpty()) {
        lines.add("conflicts with " + owner.describe() + ":");
      }
      for (String path : paths) {
        lines.add("- " + path);
        causes.add(
            StatusCause.EMPTY
                .withReason("FieldManagerConflict")
                .withMessage("conflict with " + owner.describe())
                .withField(path));
      }
    }
    if (causes.isEmpty()) {
      return;
    }
    String summary =
        causes.size() == 1
            ? "1 conflict: " + causes.getFirst().message() + ": " + causes.getFirst().field()
            : causes.size() + " conflicts: " + String.join("\n", lines);
    throw ApiException.of(409, "Conflict", "Apply failed with " + summary)
        .withDetails(details -> details.withCauses(causes));
  }
}
