package kemudi.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import kemudi.app.machine.Role;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.Problem;

/// The daemon as a command sees it, from another process.
public final class DaemonProcess {
  /// The one argument that makes the program a daemon.
  public static final String ARGUMENT = "daemon";

  /// The same, for the daemon that systemd starts.
  public static final String SERVICE_ARGUMENT = "service";

  private static final String SILENT = "daemon-silent";
  private static final Duration START_PATIENCE = Duration.ofMinutes(3);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(15);

  private final Layout layout;

  public DaemonProcess(Layout layout) {
    this.layout = layout;
  }

  /// Written as a daemon starts, and left behind when it ends.
  public static Path pidFile(Layout layout) {
    return DaemonLock.file(layout);
  }

  /// What the JVM itself says, as when it runs out of memory.
  public static Path jvmLog(Layout layout) {
    return layout.logs().resolve("jvm.log");
  }

  public Optional<ProcessHandle> find() throws IOException {
    return DaemonLock.holder(layout);
  }

  /// Waits for any other command that starts or stops the daemon, and keeps the next one waiting
  /// until this is closed.
  public FileChannel takeTurn(Consumer<String> progress) throws IOException {
    while (true) {
      Path file = Files.createDirectories(layout.run()).resolve("command.lock");
      FileChannel turn =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      Optional<Object> opened = identity(file);
      if (turn.tryLock() == null) {
        progress.accept("Waiting for another kemudi command to finish");
        turn.lock();
      }
      if (opened.isPresent() && opened.equals(identity(file))) {
        return turn;
      }
      turn.close(); // `down` or `reset` deleted the file, so its lock keeps nobody out
    }
  }

  private static Optional<Object> identity(Path file) throws IOException {
    try {
      return Optional.ofNullable(Files.getAttribute(file, "fileKey"));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  /// Whether a daemon runs the same jar as this command.
  public boolean isThisBuild(ProcessHandle daemon) throws IOException {
    return buildOf(daemon).equals(buildOf(ProcessHandle.current()));
  }

  /// The jar that a daemon or a command runs. Each build has a path of its own.
  public static String buildOf(ProcessHandle process) throws IOException {
    return javaCommand(process).getLast();
  }

  /// Starts a daemon that outlives this command and its terminal, and returns once its parts have
  /// started.
  public void spawn(Role role, Consumer<String> progress) throws IOException {
    DaemonFlags flags = DaemonFlags.of(role);
    Optional<SystemdService> service = SystemdService.find(layout);
    if (service.isPresent()) {
      startService(service.get(), flags, progress);
    } else {
      Process setsid = detach(flags.in(javaCommand(ProcessHandle.current())));
      try {
        awaitStart(setsid.getInputStream(), jvmLog(layout).toString(), progress);
      } finally {
        // The daemon goes on. A JVM that still waits for a child takes 0.3 s longer to exit.
        setsid.destroyForcibly();
      }
    }
  }

  private Process detach(List<String> java) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(Program.find("setsid").orElseThrow().toString(), "--fork", "--wait"));
    command.addAll(java);
    command.add(ARGUMENT);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(new File("/"))
            .redirectInput(new File("/dev/null"))
            .redirectError(Redirect.appendTo(jvmLog(layout).toFile()));
    builder
        .environment()
        .putIfAbsent("MALLOC_ARENA_MAX", "2"); // glibc would keep a heap for each thread
    return builder.start();
  }

  private void startService(SystemdService service, DaemonFlags flags, Consumer<String> progress)
      throws IOException {
    StartReport report = new StartReport(layout);
    report.clear();
    Optional<ProcessHandle> daemon = service.start(javaCommand(ProcessHandle.current()), flags);
    try (InputStream replies =
        report.follow(() -> daemon.filter(ProcessHandle::isAlive).isPresent())) {
      awaitStart(replies, "`journalctl -u kemudi`", progress);
    } catch (Problem e) {
      if (!e.code().equals(SILENT)) {
        service.beginStop(); // or it would fail again every few seconds, behind the user's back
      }
      throw e;
    }
  }

  private void awaitStart(InputStream replies, String lastWords, Consumer<String> progress) {
    try {
      if (Replies.read(replies, progress, START_PATIENCE).isEmpty()) {
        throw new Problem(
            "daemon-ended",
            "The daemon ended while it was starting",
            "See why in " + Daemon.logFile(layout) + " and " + lastWords + ".");
      }
    } catch (TimeoutException e) {
      throw silent(START_PATIENCE, e);
    }
  }

  /// If systemd runs the daemon, has it do so at every boot.
  public void enableAtBoot() throws IOException {
    SystemdService.find(layout)
        .filter(service -> service.process().isPresent())
        .ifPresent(SystemdService::enable);
  }

  /// Undoes all that systemd was told.
  public void disableAtBoot() throws IOException {
    Optional<SystemdService> service = SystemdService.find(layout);
    if (service.isPresent()) {
      service.get().remove();
    }
  }

  /// A process's command line up to its jar: the launcher's flags are the daemon's too.
  private static List<String> javaCommand(ProcessHandle process) throws IOException {
    List<String> words =
        List.of(
            new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/cmdline")), UTF_8)
                .split("\0", -1));
    return words.subList(0, words.indexOf("-jar") + 2);
  }

  public JsonObject ask(Question question, String argument, Consumer<String> progress)
      throws IOException {
    return ask(
        question,
        argument,
        progress,
        question == Question.READY || question == Question.SNAPSHOT
            ? START_PATIENCE
            : Duration.ofSeconds(20));
  }

  public JsonObject ask(
      Question question, String argument, Consumer<String> progress, Duration patience)
      throws IOException {
    if (find().isEmpty()) {
      throw new Problem(
          "not-running", "kemudi is not running on this machine", "Start it with `kemudi up`.");
    }
    Problem ended =
        new Problem(
            "daemon-ended",
            "The daemon is starting or stopping, and did not answer",
            "Try again, and see " + Daemon.logFile(layout) + ".");
    try (SocketChannel socket =
        SocketChannel.open(UnixDomainSocketAddress.of(ControlSocket.file(layout)))) {
      Channels.newOutputStream(socket)
          .write(
              JsonWriter.bytes(
                  JsonObject.of("question", question.name()).with("argument", argument)));
      socket.shutdownOutput();
      return Replies.read(Channels.newInputStream(socket), progress, patience)
          .orElseThrow(() -> ended);
    } catch (TimeoutException e) {
      throw silent(patience, e);
    } catch (IOException e) {
      ended.addSuppressed(e);
      throw ended;
    }
  }

  private Problem silent(Duration patience, TimeoutException cause) {
    return new Problem(
        SILENT,
        "The daemon did not answer within " + patience.toSeconds() + " s",
        "See " + Daemon.logFile(layout) + ", then run `kemudi stop` and `kemudi up`.",
        cause);
  }

  /// Ends the daemon, by force if it must, and returns whether there was one. systemd does not
  /// start it again before the next boot.
  public boolean stop() throws IOException {
    Optional<ProcessHandle> daemon = find();
    SystemdService.find(layout).ifPresent(SystemdService::beginStop);
    if (daemon.isEmpty()) {
      return false;
    }
    daemon.get().destroy();
    if (!DaemonLock.awaitRelease(layout, STOP_PATIENCE)) {
      daemon.get().destroyForcibly();
      if (!DaemonLock.awaitRelease(layout, STOP_PATIENCE)) {
        throw new Problem(
            "daemon-stuck",
            "The daemon (pid " + daemon.get().pid() + ") does not end even when killed",
            "Look in `dmesg` for a disk or mount that hangs.");
      }
    }
    return true;
  }
}
