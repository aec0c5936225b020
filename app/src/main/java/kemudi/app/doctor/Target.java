package kemudi.app.doctor;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;

/// What doctor is asked about, or where from.
public sealed interface Target {
  /// The kinds that have a walk, each with the spellings that kubectl takes.
  enum Kind {
    NODE("node nodes no");

    private final String spellings;

    Kind(String spellings) {
      this.spellings = spellings;
    }

    private boolean isSpelled(String word) {
      // The group, as in `deployment.apps/web`, adds nothing.
      return List.of(spellings.split(" "))
          .contains(word.toLowerCase(Locale.ROOT).replaceFirst("\\..*", ""));
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record WholeCluster() implements Target {}

  record Named(Kind kind, ObjectKey key) implements Target {}

  /// Reads `KIND/NAME`.
  static Target parse(String text, String namespace) {
    String[] sides = text.split("/", -1);
    return Stream.of(Kind.values())
        .filter(kind -> sides.length == 2 && !sides[1].isEmpty() && kind.isSpelled(sides[0]))
        .findFirst()
        .map(kind -> new Named(kind, new ObjectKey(kind == Kind.NODE ? "" : namespace, sides[1])))
        .orElseThrow(
            () ->
                new Problem(
                    "bad-target",
                    "Doctor cannot examine \"" + text + "\"",
                    "Name one of "
                        + Stream.of(Kind.values())
                            .map(kind -> kind + "/NAME")
                            .collect(joining(", "))
                        + "."));
  }
}
