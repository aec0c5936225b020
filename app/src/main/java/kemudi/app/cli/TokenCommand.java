package kemudi.app.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.lifecycle.Problem;
import kemudi.model.settings.Lifetimes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "token",
    sortOptions = false,
    header = "Print a token with which other machines can join.",
    description = {
      "Run it on a server. The token is one word, with this server's addresses, the hash of its certificate authority and a secret. Until it expires, whoever has it can add nodes.",
      ""
    },
    footer = {"", "On the other machine:", "  sudo kemudi join TOKEN"})
final class TokenCommand implements Action {

  @Option(
      names = "--ttl",
      paramLabel = "D",
      description =
          "How long it is good for, as 90s, 1h30m or 7d. Default: 24h, or 1h with --server.")
  @Nullable String ttl;

  @Option(
      names = "--server",
      description =
          "For another server, which gets the cluster's keys. It needs `up --store etcd`.")
  boolean server;

  private final MachineFiles files;
  private final Terminal terminal;

  TokenCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {

    Duration life = life(requireNonNullElse(ttl, server ? "1h" : "24h"));
    Preflight.requireRoot("token");
    terminal.print(
        new DaemonProcess(files.layout())
            .ask(
                server ? Question.SERVER_TOKEN : Question.TOKEN,
                life.toString(),
                terminal::progress)
            .string("token"));
  }

  static Duration life(String text) {
    return Lifetimes.tryParse(text)
        .orElseThrow(
            () ->
                new Problem(
                    "bad-ttl",
                    "--ttl \"" + text + "\" is not a length of time above zero",
                    "Give one such as 90s, 1h30m or 7d."));
  }
}
