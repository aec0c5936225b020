package kemudi.app.cli;

import kemudi.model.join.Release;
import kemudi.model.json.JsonObject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "version", header = "Print the release. It needs no cluster.")
final class VersionCommand implements Action {
  private static final String KUBERNETES = "1.34";
  private static final String RELEASE = Release.THIS.name();
  private static final String JAVA = System.getProperty("java.version");

  @Mixin Output output = new Output();

  private final Terminal terminal;

  VersionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    terminal.print(
        output.isJson()
            ? JsonObject.of("kemudi", RELEASE)
                .with("kubernetes", KUBERNETES)
                .with("java", JAVA)
                .toString()
            : inWords());
  }

  static String inWords() {
    return "kemudi " + RELEASE + " (Kubernetes " + KUBERNETES + ", Java " + JAVA + ")";
  }
}
