package kemudi.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import kemudi.app.machine.FileFailures;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.model.host.Layout;
import kemudi.model.host.RotatingFile;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.pki.Pem;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The life of the daemon's process: its lock, log and control socket around the machine's [Parts].
public final class Daemon {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
  private static final long LOG_FILE_BYTES = 10 << 20;

  private final Machine machine;
  private final Lifecycle lifecycle = new Lifecycle();
  private final CompletableFuture<Parts> started = new CompletableFuture<>();

  /// Kept until the process ends, so that whoever waits for it finds the ports free.
  private final DaemonLock lock;

  private Daemon(Machine machine) throws IOException {
    this.machine = machine;
    this.lock = DaemonLock.acquire(machine.layout());
  }

  public static Path logFile(Layout layout) {
    return layout.logs().resolve("kemudi.log");
  }

  /// Runs the daemon that [DaemonProcess#spawn] started, telling it on standard output how the
  /// start went. Returns only if that failed, with an exit code.
  public static int runDetached() {
    return run(System.out);
  }

  /// The same for the daemon that systemd started, whose standard error goes to the journal.
  public static int runAsService() {
    try (OutputStream report = new StartReport(Layout.SYSTEM).write()) {
      return run(report);
    } catch (IOException e) {
      System.err.println("kemudi: " + FileFailures.problem(e).getMessage());
      return 1;
    }
  }

  private static int run(OutputStream replies) {
    PrintStream supervisor = System.err;
    // The first key takes a tenth of a second, which another core can spend meanwhile.
    Thread.startVirtualThread(Pem::newKeyPair);
    AtomicReference<@Nullable Daemon> running = new AtomicReference<>();
    Replies.write(
        replies,
        progress -> {
          try {
            Machine machine =
                new MachineFiles(Layout.SYSTEM)
                    .find()
                    .orElseThrow(
                        () ->
                            new Problem(
                                "not-set-up",
                                "This machine has never been started",
                                "Run `kemudi up`."));
            Files.createDirectories(machine.layout().logs());
            System.setErr(
                new PrintStream(
                    new RotatingFile(logFile(machine.layout()), LOG_FILE_BYTES), true, UTF_8));
            running.set(start(machine, progress));
            return JsonObject.EMPTY;
          } catch (IOException e) {
            throw told(supervisor, FileFailures.problem(e));
          } catch (Problem e) {
            throw told(supervisor, e);
          }
        });
    Daemon daemon = running.get();
    if (daemon != null) {
      daemon.serveUntilSignal();
    }
    return 1;
  }

  private static Problem told(PrintStream supervisor, Problem problem) {
    supervisor.println("kemudi: " + problem.getMessage());
    return problem;
  }

  /// Starts the machine's parts in this process. They stop when it is told to end.
  public static Daemon start(Machine machine, Consumer<String> progress) throws IOException {
    Daemon daemon = new Daemon(machine);
    daemon.start(progress);
    return daemon;
  }

  private void start(Consumer<String> progress) {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> LOG.error("{} failed", thread.getName(), failure));
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "stop"));
    try {
      lifecycle.start(new ControlSocket(machine.layout(), this::answer));
      LOG.info("starting {} as {}", machine.name(), machine.role());
      started.complete(lifecycle.start(parts(progress)));
      SystemTimers timers = lifecycle.own(new SystemTimers());
      lifecycle.start(new GarbageLimit(timers));
      lifecycle.start(new MemoryReturn(timers));
      LOG.info("started");
    } catch (RuntimeException e) {
      LOG.error("the start failed", e);
      Problem problem = problem(e);
      started.completeExceptionally(problem);
      lifecycle.close();
      throw problem;
    }
  }

  private Parts parts(Consumer<String> progress) {
    return machine.role().isServer()
        ? new ServerParts(machine, IpAddress.ANY, Ports.API, progress)
        : new WorkerParts(machine, progress);
  }

  /// Answers as the control socket does, for a command that runs the daemon in its own process.
  public JsonObject answer(Question question, String argument, Consumer<String> progress) {
    try {
      return started.join().answer(question, argument, progress);
    } catch (CompletionException e) {
      throw (Problem) requireNonNull(e.getCause());
    } catch (RuntimeException e) {
      LOG.warn("{} was not answered", question, e);
      throw problem(e);
    }
  }

  private Problem problem(RuntimeException failure) {
    return failure instanceof Problem known
        ? known
        : new Problem(
            "daemon-failed",
            "The daemon failed: " + requireNonNullElse(failure.getMessage(), failure.toString()),
            "See " + logFile(machine.layout()) + ".",
            failure);
  }

  /// Never returns: a signal ends the process.
  public void serveUntilSignal() {
    try {
      Thread.currentThread().join();
    } catch (InterruptedException e) {
      throw new Stopped(e);
    } finally {
      java.lang.ref.Reference.reachabilityFence(lock);
    }
  }

  private void stop() {
    try {
      if (started.state() == Future.State.SUCCESS && SystemdService.isShuttingDown()) {
        LOG.info("the machine is shutting down, so its pods are stopped");
        started.resultNow().stopPods();
      }
    } finally {
      lifecycle.close();
    }
    LOG.info("stopped");
  }
}
