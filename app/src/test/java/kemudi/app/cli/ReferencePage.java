package kemudi.app.cli;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kemudi.model.settings.Setting;

/// The text of docs/commands.md, from what `--help` and `config list` show.
final class ReferencePage {
  private static final String HEAD =
      """
      <!-- Generated from the code by ReferencePage. Change the help or the setting there, and run ReferencePageTest. -->

      # Commands and settings

      Every command but `version`, `completion` and `doctor` needs root, and each takes `--help`. Results go to standard output;
      progress, warnings and errors go to standard error. The exit code is 0, 1 for a failure, or 2 for a mistake on the command line.
      [Starting a machine](starting.md) has more on `up`, its config file and the files that it writes. [Settings](#settings) are at the end.""";

  private static final String SETTINGS =
      """
      ## Settings

      `sudo kemudi config set NAME VALUE` changes one, on a server. It applies at once, on every node.""";

  private final List<String> blocks = new ArrayList<>();

  private ReferencePage() {}

  static String of(List<CommandHelp> commands, List<Setting<?>> settings) {
    ReferencePage page = new ReferencePage();
    page.blocks.add(HEAD);
    page.blocks.add(commands.stream().map(ReferencePage::link).collect(joining(" ·\n")));
    commands.forEach(page::command);
    page.blocks.add(SETTINGS);
    page.table(
        List.of("Setting", "Default", "Meaning"),
        settings.stream()
            .map(each -> List.of(code(each.name()), code(each.fallback()), each.description())));
    return String.join("\n\n", page.blocks) + "\n";
  }

  private static String link(CommandHelp command) {
    return "[%s](#%s)"
        .formatted(command.name().replace("kemudi ", ""), command.name().replace(' ', '-'));
  }

  private void command(CommandHelp command) {
    blocks.add("## " + command.name());
    verbatim(command.usage());
    blocks.add(prose(command.text()));
    if (!command.arguments().isEmpty()) {
      table(
          List.of("Argument", "Meaning"),
          command.arguments().stream().map(each -> List.of(code(each.label()), each.text())));
    }
    if (!command.example().isEmpty()) {
      blocks.add(prose(command.example().getFirst()));
      verbatim(command.example().stream().skip(1).map(String::strip).toList());
    }
  }

  private void verbatim(List<String> lines) {
    if (!lines.isEmpty()) {
      blocks.add(lines.stream().collect(joining("\n", "```\n", "\n```")));
    }
  }

  private void table(List<String> headings, Stream<List<String>> rows) {
    blocks.add(
        row(headings)
            + "|---".repeat(headings.size())
            + "|\n"
            + rows.map(ReferencePage::row).collect(joining()).strip());
  }

  private static String row(List<String> cells) {
    return cells.stream()
        .map(cell -> prose(cell).replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |\n"));
  }

  /// Two tildes in a paragraph would strike out what lies between them.
  private static String prose(String text) {
    return text.replaceAll("~/[\\w./]*\\w", "`$0`");
  }

  private static String code(String text) {
    return text.isEmpty() ? "" : "`" + text + "`";
  }
}
