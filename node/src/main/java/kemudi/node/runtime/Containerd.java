package kemudi.node.runtime;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.lifecycle.Problem;
import kemudi.node.context.Needs;

/// A containerd with its own socket, root and state, so that an installed Docker is untouched. It
/// runs in a session of its own and holds no pipe to us: it outlives the daemon, and the next
/// daemon finds it by its command line.
public record Containerd(Layout layout) {
  private static final long LONGEST_LOG = 10 << 20;

  public static Needs needs() {
    return new Needs(
        List.of(
            Needs.Tool.of("containerd", "containerd"),
            Needs.Tool.of("containerd", "ctr"),
            Needs.Tool.of("runc", "runc"),
            SandboxImage.PROGRAM,
            Needs.Tool.of("util-linux", "setsid"),
            Needs.Tool.of("mount", "mount")),
        List.of());
  }

  public Path socket() {
    return state().resolve("containerd.sock");
  }

  public Path log() {
    return layout.logs().resolve("containerd.log");
  }

  /// Images and containers.
  public Path root() {
    return layout.data().resolve("containerd");
  }

  /// What describes running processes, and so must not survive a reboot.
  public Path state() {
    return layout.run().resolve("containerd");
  }

  private Path configFile() {
    return state().resolve("config.toml");
  }

  public Optional<ProcessHandle> process() {
    List<String> arguments = List.of("--config", configFile().toString());
    return Processes.withArguments(arguments).stream().findFirst();
  }

  /// Starts containerd unless it runs, and returns without waiting for it to answer. One that runs
  /// with another configuration is replaced, which its containers do not notice.
  public void launch(String options) {
    try {
      String proxy = PullProxy.saved(layout);
      String configuration =
          proxy.isEmpty() ? options : options + "# proxy " + proxy.hashCode() + "\n";
      Optional<ProcessHandle> running = process();
      if (running.isPresent()
          && Files.exists(configFile())
          && Files.readString(configFile()).equals(configuration)) {
        return;
      }
      Processes.end(running.stream().toList(), Duration.ofSeconds(5));
      Files.createDirectories(state());
      Files.writeString(configFile(), configuration);
      spawn(proxy);
    } catch (IOException e) {
      throw new Problem(
          "runtime-not-started",
          "Cannot start containerd: " + e,
          "Check that " + state() + " and " + layout.logs() + " can be written.",
          e);
    }
  }

  private void spawn(String variables) throws IOException {
    Files.createDirectories(layout.logs());
    if (Files.exists(log()) && Files.size(log()) > LONGEST_LOG) {
      Files.move(
          log(), log().resolveSibling("containerd.log.1"), StandardCopyOption.REPLACE_EXISTING);
    }
    ProcessBuilder builder =
        new ProcessBuilder(
                place("setsid"), place("containerd"), "--config", configFile().toString())
            .directory(Path.of("/").toFile())
            .redirectInput(Path.of("/dev/null").toFile())
            .redirectOutput(Redirect.appendTo(log().toFile()))
            .redirectErrorStream(true);
    builder.environment().remove("NOTIFY_SOCKET"); // or it would tell systemd that we are ready
    builder
        .environment()
        .merge(
            "PATH",
            "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
            (own, system) -> own + ":" + system);
    variables
        .lines()
        .map(line -> line.split("=", 2))
        .filter(sides -> sides.length == 2)
        .forEach(sides -> builder.environment().put(sides[0], sides[1]));
    builder.start();
  }

  private static String place(String program) {
    return Program.find(program)
        .orElseThrow(
            () ->
                new Problem(
                    "program-missing",
                    "The program " + program + " is not installed",
                    "Run `kemudi up --yes` to install it."))
        .toString();
  }
}
