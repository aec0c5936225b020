package kemudi.app.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/// What `--help` says of one command, for the man page and the manual's reference to set in type.
///
/// @param usage the ways to call it, one a line
/// @param example lines whose layout must be kept
record CommandHelp(
    String name, List<String> usage, String text, List<Argument> arguments, List<String> example) {
  record Argument(String label, String text) {}

  /// The commands below `parent`, each followed by its own.
  static List<CommandHelp> below(CommandSpec parent) {
    return parent.subcommands().values().stream()
        .distinct() // an alias is listed as a command of its own
        .map(CommandLine::getCommandSpec)
        .flatMap(spec -> Stream.concat(Stream.of(of(spec)), below(spec).stream()))
        .toList();
  }

  static CommandHelp of(CommandSpec spec) {
    UsageMessageSpec help = spec.usageMessage();
    List<ArgSpec> shown =
        spec.args().stream().filter(each -> !each.hidden() && !each.inherited()).toList();
    return new CommandHelp(
        spec.qualifiedName(),
        help.customSynopsis().length > 0
            ? Stream.of(help.customSynopsis()).map(String::strip).toList()
            : List.of(usage(spec, shown)),
        line(line(help.header()), line(help.description())),
        shown.stream().map(each -> new Argument(label(each), line(each.description()))).toList(),
        Stream.of(help.footer()).dropWhile(String::isEmpty).toList());
  }

  private static String usage(CommandSpec spec, List<ArgSpec> shown) {
    return spec.qualifiedName()
        + (spec.subcommands().isEmpty() ? "" : " COMMAND")
        + shown.stream()
            .filter(ArgSpec::isPositional)
            .map(each -> each.required() ? " " + label(each) : " [" + label(each) + "]")
            .collect(joining())
        + (shown.stream().anyMatch(ArgSpec::isOption) ? " [OPTION...]" : "");
  }

  private static String label(ArgSpec argument) {
    return argument instanceof OptionSpec option
        ? String.join(", ", option.names())
            + (option.arity().max() > 0 ? " " + option.paramLabel() : "")
        : argument.paramLabel() + (argument.isMultiValue() ? "..." : "");
  }

  private static String line(String... parts) {
    return String.join(" ", parts).strip();
  }
}
