package kemudi.app.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.json.JsonObject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "keys",
    header = "List, rotate and retire the cluster's keys.",
    customSynopsis = {
      "kemudi keys list [-o json]",
      "       kemudi keys rotate NAME [-o json]",
      "       kemudi keys retire NAME [--force] [-o json]"
    },
    description = {
      "Run it on a server. `rotate` puts a new version of a key in use on every server. The old ones still count until `retire` ends them.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  sudo kemudi keys rotate tokens",
      "  sudo kemudi keys retire tokens    # a day later"
    })
final class KeysCommand implements Action {
  private static final List<String> COLUMNS = List.of("name", "id", "created", "state");

  @Parameters(hidden = true)
  List<String> words = new ArrayList<>();

  @Option(names = "--force", description = "Retire old versions although they may be needed.")
  boolean force;

  @Mixin Output output = new Output();
  @Spec @Nullable CommandSpec spec;

  private final MachineFiles files;
  private final Terminal terminal;

  KeysCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    String form = words.isEmpty() ? "" : words.getFirst() + "/" + (words.size() - 1);
    if (!form.equals("retire/1") && (force || !List.of("list/0", "rotate/1").contains(form))) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          "`kemudi keys` takes `list`, `rotate NAME` or `retire NAME [--force]`");
    }
    Preflight.requireRoot("keys");
    JsonObject request = JsonObject.of("action", words.getFirst()).with("name", words.getLast());
    JsonObject answer =
        new DaemonProcess(files.layout())
            .ask(Question.KEYS, request.with("force", force).toString(), terminal::progress);
    if (output.isJson()) {
      terminal.print(answer.toString());
    } else {
      terminal.table(COLUMNS, answer.array("keys").objects());
    }
  }
}
