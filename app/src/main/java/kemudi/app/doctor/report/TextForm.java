package kemudi.app.doctor.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/// A diagnosis for a terminal: the causes, then each path with a mark at each hop.
public final class TextForm {
  private static final int MOST_EFFECTS = 5;

  /// Beyond this many paths, only those with something to say are drawn.
  private static final int MOST_SOUND_TRAILS = 6;

  /// Objects and logs are quoted, and must not be able to steer the terminal.
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");

  private final List<String> lines = new ArrayList<>();

  private TextForm() {}

  public static String of(Diagnosis diagnosis) {
    TextForm form = new TextForm();
    diagnosis.causes().forEach(form::explain);
    List<Trail> trails = diagnosis.trails();
    List<Trail> drawn =
        trails.stream()
            .filter(
                trail ->
                    trails.size() <= MOST_SOUND_TRAILS
                        || !trail.findings().isEmpty()
                        || !trail.doubts().isEmpty())
            .toList();
    drawn.forEach(form::draw);
    if (drawn.size() < trails.size()) {
      form.add(
          "✓ "
              + (trails.size() - drawn.size())
              + (drawn.isEmpty() ? "" : " other")
              + " paths are sound");
      form.add("");
    }
    form.add(summary(diagnosis));
    return String.join("\n", form.lines);
  }

  private static String summary(Diagnosis diagnosis) {
    int faults = diagnosis.causes().size();
    if (faults > 0) {
      return faults == 1 ? "1 fault." : faults + " faults.";
    }
    return diagnosis.doubts().isEmpty()
        ? "No fault."
        : "No fault was seen, but the hops marked ? could not be checked.";
  }

  private void explain(Finding finding) {
    add("✗ " + named(finding.object()) + " [" + finding.code().text() + "]");
    add("  " + finding.cause());
    add("  Fix: " + finding.fix());
    finding.effects().stream()
        .limit(MOST_EFFECTS)
        .forEach(effect -> add("  ↳ " + named(effect.object()) + ": " + effect.cause()));
    if (finding.effects().size() > MOST_EFFECTS) {
      add("  ↳ and " + (finding.effects().size() - MOST_EFFECTS) + " more");
    }
    add("");
  }

  private static String named(Suspect object) {
    return object + (object.namespace().isEmpty() ? "" : " in " + object.namespace());
  }

  private void draw(Trail trail) {
    add(trail.title());
    int width = trail.steps().stream().mapToInt(step -> step.label().length()).max().orElse(0);
    for (Trail.Step step : trail.steps()) {
      String label = step.label() + " ".repeat(width - step.label().length() + 2);
      add(
          switch (step.verdict()) {
            case Verdict.Sound(var seen) -> "  ✓ " + label + seen;
            case Verdict.Underway(var what) -> "  … " + label + what;
            case Verdict.Skipped(var why) -> "  - " + label + why;
            case Verdict.Unknown(var why) -> "  ? " + label + why;
            case Verdict.Broken(var findings) ->
                "  ✗ "
                    + label
                    + findings.stream()
                        .map(each -> each.code().text())
                        .distinct()
                        .collect(joining(", "));
          });
    }
    add("");
  }

  private void add(String line) {
    lines.add(UNPRINTABLE.matcher(line).replaceAll(" ").stripTrailing());
  }
}
