package kemudi.node.ingress.haproxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Timers;
import kemudi.node.context.Needs;
import kemudi.node.ingress.plan.Members;
import kemudi.node.ingress.plan.Plan;
import kemudi.node.runtime.Processes;

/// An HAProxy of our own. It runs in a session of its own and holds no pipe to us: it outlives the
/// daemon, and the next daemon finds it by its command line. Used by one thread at a time.
public final class Haproxy {
  public static final Needs.Tool PROGRAM = Needs.Tool.of("haproxy", "haproxy");

  private static final Duration LOAD_PATIENCE = Duration.ofMinutes(2);
  private static final Duration STEP = Duration.ofMillis(10);
  private static final long LONGEST_LOG = 10 << 20;

  private final Layout layout;
  private final Listening listening;
  private final MasterSocket socket;
  private Optional<ProcessHandle> master = Optional.empty();

  public Haproxy(Layout layout, Listening listening, Timers timers) {
    this.layout = layout;
    this.listening = listening;
    this.socket = new MasterSocket(folder().resolve("master.sock"), timers);
  }

  Path folder() {
    return layout.run().resolve("ingress");
  }

  MasterSocket socket() {
    return socket;
  }

  /// The access log, with HAProxy's own complaints.
  public Path log() {
    return layout.logs().resolve("ingress.log");
  }

  private Path configFile() {
    return folder().resolve(Configuration.MAIN);
  }

  static void makePrivate(Path folder) throws IOException {
    Files.createDirectories(folder);
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
  }

  private List<ProcessHandle> processes() {
    return Files.exists(configFile())
        ? Processes.withArguments(List.of("-f", configFile().toString(), "-S"))
        : List.of();
  }

  /// Takes over one that an earlier daemon left running, and returns the ports that it has.
  public Set<Integer> adopt() throws IOException {
    List<ProcessHandle> all = processes();
    master =
        all.stream().flatMap(worker -> worker.parent().stream()).filter(all::contains).findFirst();
    if (master.isEmpty()) {
      Processes.end(all, Duration.ofSeconds(2)); // workers without a master cannot be reloaded
      return Set.of();
    }
    return Configuration.portsIn(Files.readString(configFile()));
  }

  public boolean isRunning() {
    return master.filter(Processes::runs).isPresent();
  }

  /// Starts HAProxy, or has it reload with no connection lost. Throws a [Problem] if it refuses;
  /// one that ran before then carries on as it was.
  void load(Plan plan, Map<String, Members> members) throws IOException {
    write(new Configuration(folder(), isRoot()).files(plan, members, listening));
    long logged = Files.exists(log()) ? Files.size(log()) : 0;
    int reloads = -1;
    if (isRunning()) {
      reloads = awaitState(-1, logged).reloads();
      try {
        socket.send("reload");
      } catch (IOException _) {
        // It may hang up as it starts over. The count of reloads will tell.
      }
    } else {
      Processes.end(processes(), Duration.ofSeconds(2));
      master = Optional.of(spawn());
    }
    if (awaitState(reloads, logged).lastReloadFailed()) {
      throw refusal(logged);
    }
  }

  private static boolean isRoot() {
    return Processes.status(ProcessHandle.current(), "Uid").orElse("").matches("\\d+\\s+0\\s.*");
  }

  private void write(Map<String, String> files) throws IOException {
    makePrivate(folder());
    Path pems = Files.createDirectories(folder().resolve(Configuration.PEMS));
    Path jail = Files.createDirectories(folder().resolve(Configuration.JAIL));
    Files.setPosixFilePermissions(jail, PosixFilePermissions.fromString("rwxr-xr-x"));
    try (Stream<Path> present = Files.list(pems)) {
      for (Path file : present.toList()) {
        if (!files.containsKey(folder().relativize(file).toString())) {
          Files.delete(file);
        }
      }
    }
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(folder().resolve(file.getKey()), file.getValue());
    }
  }

  private ProcessHandle spawn() throws IOException {
    Files.createDirectories(layout.logs());
    if (!Files.exists(log())) {
      SafeFiles.writeSecret(log(), "");
    }
    ProcessBuilder builder =
        new ProcessBuilder(
                Program.find("setsid").orElseThrow().toString(),
                PROGRAM.find().orElseThrow().toString(),
                "-W",
                "-db",
                "-f",
                configFile().toString(),
                "-S",
                socket.path() + ",mode,600")
            .directory(Path.of("/").toFile())
            .redirectInput(Path.of("/dev/null").toFile())
            .redirectOutput(Redirect.appendTo(log().toFile()))
            .redirectErrorStream(true);
    builder.environment().clear();
    return builder.start().toHandle();
  }

  private MasterSocket.State awaitState(int afterReloads, long logged) throws IOException {
    long deadline = System.nanoTime() + LOAD_PATIENCE.toNanos();
    while (isRunning() && System.nanoTime() - deadline < 0) {
      Optional<MasterSocket.State> state =
          socket.state().filter(now -> now.reloads() > afterReloads);
      if (state.isPresent()) {
        return state.get();
      }
      try {
        Thread.sleep(STEP); // HAProxy 2.6 tells nobody when it has loaded
      } catch (InterruptedException e) {
        throw new Stopped(e);
      }
    }
    throw refusal(logged);
  }

  private Problem refusal(long logged) throws IOException {
    try (InputStream in = Files.newInputStream(log())) {
      in.skipNBytes(Math.min(logged, Files.size(log())));
      String alert =
          new String(in.readNBytes(1 << 20), UTF_8)
              .lines()
              .filter(line -> line.startsWith("[ALERT]"))
              .map(line -> line.replaceFirst("^\\S+\\s+\\(\\d+\\) : ", ""))
              .findFirst()
              .orElse("it gave no reason");
      return new Problem(
          "haproxy-refused",
          "HAProxy did not load its configuration (" + alert + ")",
          "It must be 2.6 or newer; " + log() + " says more.");
    }
  }

  /// Keeps the log and one older part small. HAProxy holds the file open, so it is copied and cut.
  public void trimLog() throws IOException {
    if (Files.exists(log()) && Files.size(log()) > LONGEST_LOG) {
      Files.copy(log(), log().resolveSibling("ingress.log.1"), StandardCopyOption.REPLACE_EXISTING);
      Files.write(log(), new byte[0]);
    }
  }

  /// Ends it, whoever started it, and removes its files.
  public void end() throws IOException {
    Processes.end(processes(), Duration.ofSeconds(2));
    master = Optional.empty();
    SafeFiles.deleteTree(folder());
  }
}
