package kemudi.server.cel.library;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/// A semantic version, without the build metadata, which comparisons ignore.
record Semver(long major, long minor, long patch, List<String> prerelease)
    implements Comparable<Semver> {
  private static final String NUMBER = "(0|[1-9]\\d{0,17})";
  private static final String WORD = "(?:0|[1-9]\\d*|\\d*[a-zA-Z-][0-9a-zA-Z-]*)";
  private static final String FORM =
      NUMBER
          + "\\."
          + NUMBER
          + "\\."
          + NUMBER
          + "(?:-("
          + WORD
          + "(?:\\."
          + WORD
          + ")*))?(?:\\+[0-9a-zA-Z-]+(?:\\.[0-9a-zA-Z-]+)*)?";

  static void addTo(Functions functions) {
    Type<Semver> semver = Type.opaque("kubernetes.Semver", Semver.class);
    List<Type<?>> lenient = List.of(Type.STRING, Type.BOOL);
    functions
        .reading("semver", "isSemver", semver, text -> parse(text, false))
        .add(
            "semver", false, lenient, semver, given -> parse((String) given[0], (Boolean) given[1]))
        .add(
            "isSemver",
            false,
            lenient,
            Type.BOOL,
            given -> Functions.succeeds(() -> parse((String) given[0], (Boolean) given[1])))
        .ordering(semver)
        .member("major", semver, Type.INT, Semver::major)
        .member("minor", semver, Type.INT, Semver::minor)
        .member("patch", semver, Type.INT, Semver::patch);
  }

  private static Semver parse(String text, boolean normalize) {
    var parts = Patterns.compile(FORM).matcher(normalize ? normalized(text) : text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("\"" + text + "\" is not a semantic version");
    }
    return new Semver(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)),
        Long.parseLong(parts.group(3)),
        parts.group(4) == null ? List.of() : List.of(parts.group(4).split("\\.", -1)));
  }

  /// Drops a `v` and leading zeros, and fills in a missing minor or patch.
  private static String normalized(String text) {
    List<String> parts = new ArrayList<>(List.of(text.replaceFirst("^v", "").split("\\.", 3)));
    parts.replaceAll(part -> part.replaceFirst("^0+(?=\\d)", ""));
    while (parts.size() < 3) {
      parts.add("0");
    }
    return String.join(".", parts);
  }

  @Override
  public int compareTo(Semver other) {
    int order =
        Comparator.comparingLong(Semver::major)
            .thenComparingLong(Semver::minor)
            .thenComparingLong(Semver::patch)
            .thenComparing(version -> version.prerelease.isEmpty())
            .compare(this, other);
    return order != 0
        ? order
        : Arrays.compare(
            prerelease.toArray(String[]::new),
            other.prerelease.toArray(String[]::new),
            Semver::compareWords);
  }

  /// Numbers come before words, and in their own order.
  private static int compareWords(String left, String right) {
    return Comparator.<String>comparingInt(
            word -> word.chars().allMatch(Character::isDigit) ? word.length() : Integer.MAX_VALUE)
        .thenComparing(Comparator.naturalOrder())
        .compare(left, right);
  }
}
