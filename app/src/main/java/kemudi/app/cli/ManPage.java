package kemudi.app.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kemudi.model.host.Layout;
import kemudi.model.join.Release;
import picocli.CommandLine.Model.CommandSpec;

/// kemudi(1) in roff, from the text that `--help` shows. `./package` runs it.
public final class ManPage {
  private final List<String> lines = new ArrayList<>();

  private ManPage() {}

  public static void main(String[] arguments) {
    Terminal terminal = Terminal.system();
    terminal.print(of(Kemudi.model(terminal).getCommandSpec()));
  }

  static String of(CommandSpec root) {
    ManPage page = new ManPage();
    page.add(".TH KEMUDI 1 \"\" \"kemudi " + Release.THIS.name() + "\"", ".nh", ".ad l");
    page.add(".SH NAME", "kemudi \\- " + text(root.usageMessage().header()));
    page.add(".SH SYNOPSIS", ".B kemudi", ".I COMMAND", ".RI [ OPTION ...]");
    page.add(".SH DESCRIPTION");
    page.verbatim(CommandHelp.of(root).example());
    page.add(".SH COMMANDS");
    CommandHelp.below(root).forEach(page::command);
    page.add(".SH FILES");
    page.item(Layout.SYSTEM.config(), "The administrator's kubeconfig.");
    page.item(Layout.SYSTEM.data(), "Objects, keys, images, volumes and snapshots.");
    page.item(Layout.SYSTEM.logs(), "The logs of the daemon and of containerd.");
    page.item("/usr/share/doc/kemudi", "The manual: begin at README.md.");
    page.add(".SH SEE ALSO", ".BR kubectl (1)");
    return String.join("\n", page.lines);
  }

  private void command(CommandHelp command) {
    add(".SS " + text(command.name()));
    command.usage().forEach(usage -> add("\\fB" + text(usage) + "\\fR", ".br"));
    add(text(command.text()));
    command.arguments().forEach(argument -> item(argument.label(), argument.text()));
    verbatim(command.example());
  }

  private void item(Object label, String description) {
    add(".TP", "\\fB" + text(label.toString()) + "\\fR", text(description));
  }

  private void verbatim(List<String> block) {
    if (!block.isEmpty()) {
      add(".PP", ".nf");
      block.forEach(line -> add("\\&" + escaped(line)));
      add(".fi");
    }
  }

  private void add(String... more) {
    Stream.of(more).filter(line -> !line.isEmpty()).forEach(lines::add);
  }

  /// One line, which roff takes for text whatever it begins with.
  private static String text(String... parts) {
    return escaped(String.join(" ", parts).strip()).replaceFirst("^\\.", "\\\\&.");
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("`", "\\(ga")
        .replace("\"", "\\(dq")
        .replace("~", "\\(ti");
  }
}
