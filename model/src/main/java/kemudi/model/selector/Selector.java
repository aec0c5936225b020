package kemudi.model.selector;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import kemudi.model.api.meta.LabelSelector;
import org.jspecify.annotations.Nullable;

/// A label selector: every requirement must hold. `toString` gives the form that URLs carry.
public record Selector(List<Requirement> requirements) {
  public static final Selector EVERYTHING = new Selector(List.of());

  /// No label is both present and absent.
  public static final Selector NOTHING = parse("none,!none");

  public Selector {
    requirements = requirements.stream().sorted(Comparator.comparing(Requirement::key)).toList();
  }

  /// Reads `app=web,tier in (a,b),!old`, or throws [IllegalArgumentException].
  public static Selector parse(String text) {
    return new Selector(SelectorParser.parse(text));
  }

  /// Selects what has all of these labels, and so everything if there are none.
  public static Selector of(Map<String, String> labels) {
    return new Selector(
        labels.entrySet().stream()
            .map(
                label ->
                    new Requirement(
                        label.getKey(), Requirement.Operator.IN, List.of(label.getValue())))
            .toList());
  }

  /// As in the API, an absent selector selects nothing and an empty one everything. Throws
  /// [IllegalArgumentException] for an unknown operator.
  public static Selector of(@Nullable LabelSelector selector) {
    if (selector == null) {
      return NOTHING;
    }
    List<Requirement> all = new ArrayList<>(of(selector.matchLabels()).requirements());
    for (var expression : selector.matchExpressions()) {
      all.add(
          new Requirement(
              expression.key(),
              Requirement.Operator.named(expression.operator()),
              expression.values()));
    }
    return new Selector(all);
  }

  public boolean selectsEverything() {
    return requirements.isEmpty();
  }

  public boolean matches(Map<String, String> labels) {
    for (Requirement requirement : requirements) {
      if (!requirement.matches(labels)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return requirements.stream().map(Requirement::toString).collect(joining(","));
  }
}
