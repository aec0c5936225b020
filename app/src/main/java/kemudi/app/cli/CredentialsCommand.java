package kemudi.app.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.login.Home;
import kemudi.app.login.Kubeconfig;
import kemudi.app.login.Logins;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.pki.Identity;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "credentials",
    header = "List and revoke what the cluster has issued.",
    customSynopsis = {
      "kemudi credentials list [--user U] [-o json]",
      "       kemudi credentials revoke ID... | --user U [-o json]"
    },
    description = {
      "Run it on a server. These are kubeconfigs, signed certificate requests, tokens in Secrets such as registry logins, join tokens and workers. A revocation holds on every server at once, ends open watches and sessions, and cannot be undone. Revoking a worker deletes its Node.",
      ""
    },
    footer = {"", "Example:", "  sudo kemudi credentials revoke --user ana"})
final class CredentialsCommand implements Action {
  private static final List<String> COLUMNS =
      List.of("id", "kind", "user", "issued", "expires", "state", "note");

  @Parameters(hidden = true)
  List<String> words = new ArrayList<>();

  @Option(names = "--user", paramLabel = "U", description = "Those of one user.")
  String user = "";

  @Mixin Output output = new Output();
  @Spec @Nullable CommandSpec spec;

  private final MachineFiles files;
  private final Terminal terminal;

  CredentialsCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    if (words.equals(List.of("list"))) {
      show(ask(Question.CREDENTIALS, ""));
    } else if (words.indexOf("revoke") == 0 && (words.size() > 1) == user.isEmpty()) {
      revoke(words.subList(1, words.size()));
    } else {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          "`kemudi credentials` takes `list`, `revoke ID...` or `revoke --user U`");
    }
  }

  private void revoke(List<String> ids) throws IOException {
    Optional<Identity> before = adminLogin();
    show(
        ask(
            Question.REVOKE,
            JsonObject.of("ids", JsonArray.ofStrings(ids)).with("user", user).toString()));
    Optional<Identity> after = adminLogin();
    if (before.isPresent() && after.isPresent() && !before.equals(after)) {
      Logins logins = new Logins(files.layout(), terminal::note);
      Home.ofCaller(System.getenv())
          .ifPresent(home -> logins.renew(home, before.get(), after.get()));
      terminal.note(
          Kubeconfig.adminFile(files.layout())
              + " has a new certificate, and so has your home if it had the old one. Others get it with `sudo kemudi up`.");
    }
  }

  private Optional<Identity> adminLogin() {
    try {
      return Optional.of(Kubeconfig.read(Kubeconfig.adminFile(files.layout())).identity());
    } catch (IOException | Problem _) {
      return Optional.empty(); // no reason not to revoke
    }
  }

  private void show(JsonObject answer) {
    List<JsonObject> shown =
        answer.array("credentials").objects().stream()
            .filter(each -> user.isEmpty() || each.string("user").equals(user))
            .toList();
    if (output.isJson()) {
      terminal.print(JsonObject.of("credentials", JsonArray.from(shown, each -> each)).toString());
    } else {
      terminal.table(COLUMNS, shown);
    }
  }

  private JsonObject ask(Question question, String argument) throws IOException {
    Preflight.requireRoot("credentials");
    return new DaemonProcess(files.layout()).ask(question, argument, terminal::progress);
  }
}
