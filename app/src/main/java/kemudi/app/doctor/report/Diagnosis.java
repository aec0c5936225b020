package kemudi.app.doctor.report;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// All that one run of doctor found. Trails that others rest on come first, as a node's before a
/// pod's, so that the first finding is the root cause.
public record Diagnosis(List<Trail> trails) {
  public static final int HEALTHY = 0;
  public static final int FINDINGS = 1;
  public static final int COULD_NOT_TELL = 2;

  /// Each fault once, however many trails met it, with all that follows from it.
  public List<Finding> causes() {
    List<Finding> causes = new ArrayList<>();
    trails.stream()
        .flatMap(trail -> trail.findings().stream())
        .forEach(found -> merge(found, causes));
    List<Finding> effects = causes.stream().flatMap(cause -> cause.effects().stream()).toList();
    return causes.stream()
        .filter(cause -> !cause.effects().isEmpty() || !effects.contains(cause))
        .toList();
  }

  private static void merge(Finding found, List<Finding> causes) {
    for (int i = 0; i < causes.size(); i++) {
      Finding known = causes.get(i);
      if (known.isOneWith(found)) {
        causes.set(
            i,
            found
                .withEffects()
                .skip(found.object().equals(known.object()) ? 1 : 0)
                .reduce(known, Finding::causing));
        return;
      }
    }
    causes.add(found);
  }

  public List<String> doubts() {
    return trails.stream().flatMap(trail -> trail.doubts().stream()).distinct().toList();
  }

  public int exitCode() {
    return !causes().isEmpty() ? FINDINGS : doubts().isEmpty() ? HEALTHY : COULD_NOT_TELL;
  }

  /// Each cause is followed by its effects, which name it in `follows` and share its fix.
  public JsonObject json() {
    List<Json> findings = new ArrayList<>();
    for (Finding cause : causes()) {
      findings.add(cause.json());
      cause
          .effects()
          .forEach(
              effect ->
                  findings.add(
                      effect.json().with("follows", cause.code().text()).with("fix", cause.fix())));
    }
    return JsonObject.of("findings", new JsonArray(findings))
        .with("unchecked", JsonArray.ofStrings(doubts()));
  }
}
