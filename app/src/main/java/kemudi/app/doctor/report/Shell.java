package kemudi.app.doctor.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/// Writes the commands in fixes. They hold names and values that others chose, and an administrator
/// will paste them.
public final class Shell {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_@%+=:,./-]+");

  private Shell() {}

  public static String command(List<String> words) {
    return words.stream().map(Shell::word).collect(joining(" "));
  }

  public static String word(String text) {
    return PLAIN.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
