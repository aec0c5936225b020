package kemudi.app.cli;

import static java.util.Objects.requireNonNullElse;

import kemudi.model.json.JsonObject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "version", header = "Print the release. It needs no cluster.")
final class VersionCommand implements Action {
  private static final String KUBERNETES = "1.34";

  @Mixin Output output = new Output();

  private final Terminal terminal;

  VersionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    String release =
        requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unpackaged");
    String java = System.getProperty("java.version");
    terminal.print(
        output.isJson()
            ? JsonObject.of("kemudi", release)
                .with("kubernetes", KUBERNETES)
                .with("java", java)
                .toString()
            : "kemudi " + release + " (Kubernetes " + KUBERNETES + ", Java " + java + ")");
  }
}
