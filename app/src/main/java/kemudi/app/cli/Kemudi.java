package kemudi.app.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.app.machine.FileFailures;
import kemudi.app.machine.MachineFiles;
import kemudi.model.client.ApiException;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/// The command line: which commands there are, and how their failures read.
@Command(
    name = "kemudi",
    synopsisSubcommandLabel = "COMMAND",
    header = "A Kubernetes cluster as one program, for your own few machines.",
    footer = {
      "",
      "Start here:",
      "  sudo kemudi up --demo    start a cluster and a sample app, and print its URL",
      "  kubectl get pods         `up` has logged you in",
      "  sudo kemudi dashboard    print a link to the dashboard",
      "",
      "`kemudi COMMAND --help` says more about each."
    })
public final class Kemudi {
  private static final int FAILED = 1;
  private static final int MISUSED = 2;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Kemudi() {}

  /// Runs one command and returns its exit code.
  public static int run(Layout defaults, Terminal terminal, String... arguments) {
    Map<String, Supplier<Callable<Integer>>> commands = commands(defaults, terminal);
    String[] words = respelled(arguments);
    CommandLine line = new CommandLine(new Kemudi());
    // Reading a command's annotations takes time, so only help and mistakes pay for all of them.
    commands.forEach(
        (name, command) -> {
          if (name.equals(words[0]) || !commands.containsKey(words[0])) {
            line.addSubcommand(name, command.get());
          }
        });
    return line.setOut(terminal.out())
        .setErr(terminal.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(IpAddress.class, Kemudi::address)
        .setParameterExceptionHandler((mistake, _) -> report(terminal, advice(mistake), MISUSED))
        .setExecutionExceptionHandler(
            (failure, _, _) -> report(terminal, explanation(failure), FAILED))
        .execute(words);
  }

  /// Every command with its options, for what is generated from them.
  static CommandLine model(Terminal terminal) {
    CommandLine line = new CommandLine(new Kemudi());
    commands(Layout.SYSTEM, terminal)
        .forEach((name, command) -> line.addSubcommand(name, command.get()));
    return line;
  }

  private static Map<String, Supplier<Callable<Integer>>> commands(
      Layout defaults, Terminal terminal) {
    MachineFiles files = new MachineFiles(defaults);
    Map<String, Supplier<Callable<Integer>>> commands = new LinkedHashMap<>();
    commands.put("up", () -> new UpCommand(files, terminal));
    commands.put("token", () -> new TokenCommand(files, terminal));
    commands.put("join", () -> new JoinCommand(files, terminal));
    commands.put("status", () -> new StatusCommand(files, terminal));
    commands.put("doctor", () -> new DoctorCommand(defaults, terminal));
    commands.put("dashboard", () -> new DashboardCommand(files, terminal));
    commands.put("deploy", () -> new DeployCommand(files, terminal));
    commands.put("config", () -> new ConfigCommand(files, terminal));
    commands.put("kubeconfig", () -> new KubeconfigCommand(files, terminal));
    commands.put("credentials", () -> new CredentialsCommand(files, terminal));
    commands.put("keys", () -> new KeysCommand(files, terminal));
    commands.put("image", () -> new ImageCommand(files, terminal));
    commands.put("backup", () -> new BackupCommand(files, terminal));
    commands.put("restore", () -> new RestoreCommand(files, terminal));
    commands.put("stop", () -> new StopCommand(defaults, files, terminal));
    commands.put("down", () -> new DownCommand(files, terminal));
    commands.put("reset", () -> new ResetCommand(files, terminal));
    commands.put("completion", () -> new CompletionCommand(terminal));
    commands.put("version", () -> new VersionCommand(terminal));
    return commands;
  }

  /// What people type out of habit, as this command line spells it.
  private static String[] respelled(String[] words) {
    if (words.length == 0 || words[0].equals("help")) {
      return Stream.concat(Stream.of(words).skip(1), Stream.of("--help")).toArray(String[]::new);
    }
    if (words[0].equals("config")) { // PEM text looks like an option; a value is stripped later
      return Stream.of(words)
          .map(word -> word.startsWith("-----") ? " " + word : word)
          .toArray(String[]::new);
    }
    return words[0].equals("--version") ? new String[] {"version"} : words;
  }

  private static IpAddress address(String text) {
    return IpAddress.tryParse(text)
        .filter(address -> !address.isV6())
        .orElseThrow(() -> new TypeConversionException("\"" + text + "\" is not an IPv4 address"));
  }

  private static String advice(ParameterException mistake) {
    String command = mistake.getCommandLine().getCommandSpec().qualifiedName();
    String help = "See `" + command + " --help`.";
    if (mistake instanceof UnmatchedArgumentException unknown
        && !unknown.getUnmatched().isEmpty()) {
      String guess =
          unknown.getSuggestions().stream()
              .findFirst()
              .map(word -> "Did you mean " + word + "? ")
              .orElse("");
      return "`"
          + command
          + "` does not know \""
          + unknown.getUnmatched().getFirst()
          + "\". "
          + guess
          + help;
    }
    return mistake.getMessage() + ". " + help;
  }

  private static String explanation(Exception failure) {
    return switch (failure) {
      case Problem problem -> problem.getMessage();
      case IOException e -> FileFailures.problem(e).getMessage();
      case UncheckedIOException e -> explanation(requireNonNull(e.getCause()));
      case ApiException e -> "The API said: " + e.getMessage() + ". See `kemudi status`.";
      default -> {
        LoggerFactory.getLogger(Kemudi.class).debug("the command failed", failure);
        yield "This is a fault in kemudi: "
            + failure
            + ". Run the command with KEMUDI_LOG=debug and report what it prints.";
      }
    };
  }

  private static int report(Terminal terminal, String message, int exitCode) {
    terminal.note("kemudi: " + message.strip().replaceAll("\\s*\\R\\s*", " "));
    return exitCode;
  }
}
