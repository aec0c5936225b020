package kemudi.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;

/// Where a command prints, and whom it can ask.
///
/// @param answers gives the reply to a prompt, or nothing if no person is there
public record Terminal(
    PrintWriter out, PrintWriter err, Function<String, Optional<String>> answers) {
  public static Terminal system() {
    return new Terminal(
        new PrintWriter(System.out, true, UTF_8),
        new PrintWriter(System.err, true, UTF_8),
        Terminal::askConsole);
  }

  private static Optional<String> askConsole(String prompt) {
    return Optional.ofNullable(System.console())
        .filter(Console::isTerminal)
        .map(console -> console.readLine("%s", prompt));
  }

  void print(String line) {
    out.println(line);
  }

  /// Prints what someone will keep in a file, and so must not be cut short unnoticed.
  void printWhole(String text) {
    print(text);
    if (out.checkError()) {
      throw new Problem(
          "output-failed",
          "Standard output did not take all that was printed",
          "Check that the disk has room, and run the command again.");
    }
  }

  void note(String line) {
    err.println(line);
  }

  void progress(String step) {
    err.println(step + "...");
  }

  boolean confirm(String question) {
    return answers
        .apply(question + " [y/N] ")
        .filter(reply -> reply.strip().matches("(?i)y|yes"))
        .isPresent();
  }

  /// Prints these fields of each object, under their names. An empty one shows as a dash.
  void table(List<String> fields, List<JsonObject> objects) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(fields.stream().map(field -> field.toUpperCase(Locale.ROOT)).toList());
    for (JsonObject object : objects) {
      rows.add(
          fields.stream()
              .map(object::string)
              .map(text -> text.isEmpty() ? "-" : text.replaceAll("\\p{Cc}", "?"))
              .toList());
    }
    table(rows);
  }

  /// Prints rows with their columns lined up.
  void table(List<List<String>> rows) {
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        int column = i;
        int width = rows.stream().mapToInt(other -> other.get(column).length()).max().orElseThrow();
        line.append(row.get(i)).repeat(' ', width - row.get(i).length() + 3);
      }
      print(line.toString().stripTrailing());
    }
  }
}
