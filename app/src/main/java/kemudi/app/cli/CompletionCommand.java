package kemudi.app.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    header = "Print a script that completes commands and options in bash and zsh.",
    description = {
      "The package installs it for bash. Otherwise add `source <(kemudi completion)` to ~/.bashrc or ~/.zshrc.",
      ""
    })
final class CompletionCommand implements Action {
  private final Terminal terminal;

  CompletionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    terminal.print(AutoComplete.bash("kemudi", Kemudi.model(terminal)));
  }
}
