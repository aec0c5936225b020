package kemudi.server.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.host.Program;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Backoff;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Timers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps the etcd program running for as long as this process lives, and no longer.
final class EtcdProcess implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(EtcdProcess.class);
  private static final Backoff RESTART = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(8));
  private static final Duration GRACE = Duration.ofSeconds(3);

  /// While a member is away, etcd says so many times a second.
  private static final Duration REPEAT_AFTER = Duration.ofMinutes(5);

  private static final Pattern MESSAGE = Pattern.compile("\"msg\":\"([^\"]*)\"");
  private static final Pattern FATAL =
      Pattern.compile("\"level\":\"(fatal|panic)\"|^panic|^flag provided");
  private static final String REMOVED = "has been permanently removed from the cluster";

  /// Said at each start, about a way to sign in that is switched off.
  private static final String HARMLESS = "simple token is not cryptographically signed";

  private final Supplier<List<String>> arguments;
  private final Timers timers;
  private final Map<String, Duration> logged = new HashMap<>();
  private final CountDownLatch closing = new CountDownLatch(1);
  private @Nullable Process process;
  private volatile String lastWords = "";
  private volatile int exits;
  private volatile boolean removed;

  EtcdProcess(Supplier<List<String>> arguments, Timers timers) {
    this.arguments = arguments;
    this.timers = timers;
  }

  /// Returns without waiting for etcd to answer.
  @Override
  public void start() {
    // The kernel ends etcd with the thread that started it, so that one must be a platform thread.
    List<String> command =
        List.of(
            place("setpriv", "util-linux"), "--pdeathsig", "KILL", place("etcd", "etcd-server"));
    Thread.ofPlatform().name("etcd").daemon().start(() -> supervise(command));
  }

  private static String place(String program, String debianPackage) {
    return Program.find(program)
        .orElseThrow(
            () ->
                new Problem(
                    "program-missing",
                    "The program " + program + " is not installed",
                    "Run `apt-get install " + debianPackage + "`, or `kemudi up --yes`."))
        .toString();
  }

  /// Whether the other members have struck this one off, which is for good.
  boolean isRemoved() {
    return removed;
  }

  int exits() {
    return exits;
  }

  /// What it said of its latest exit.
  String lastWords() {
    return lastWords;
  }

  private void supervise(List<String> command) {
    try {
      do {
        try {
          runOnce(command);
        } catch (IOException e) {
          lastWords = e.toString();
        }
        if (closing.getCount() > 0) {
          LOG.error("etcd has ended: {}", lastWords);
        }
      } while (!removed
          && !closing.await(RESTART.after(countExit()).toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException _) {
      // Nothing interrupts this thread.
    }
  }

  private synchronized int countExit() {
    return ++exits;
  }

  private void runOnce(List<String> command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(command.stream(), arguments.get().stream()).toList())
            .directory(Path.of("/").toFile())
            .redirectInput(Path.of("/dev/null").toFile())
            .redirectErrorStream(true);
    // Its own variables would override ours, a proxy's would misroute it, and systemd's are not for
    // it.
    builder.environment().clear();
    if ("aarch64".equals(System.getProperty("os.arch"))) {
      builder.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64"); // 3.4 asks for it
    }
    Process started;
    synchronized (this) {
      if (closing.getCount() == 0) {
        return;
      }
      started = builder.start();
      process = started;
    }
    String fatal = "";
    try (BufferedReader output = started.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        fatal = fatal.isEmpty() && FATAL.matcher(line).find() ? line : fatal;
        hear(line);
      }
    }
    int code = started.waitFor();
    lastWords = fatal.isEmpty() ? "its exit code was " + code : gist(fatal);
  }

  private static String gist(String line) {
    try {
      JsonObject said = JsonReader.readObject(line);
      return said.string("msg") + (said.has("error") ? ": " + said.string("error") : "");
    } catch (MalformedException _) {
      return line;
    }
  }

  private void hear(String line) {
    if (line.contains(REMOVED)) {
      removed = true;
    }
    Matcher message = MESSAGE.matcher(line);
    Duration now = timers.elapsed();
    logged.values().removeIf(then -> now.minus(then).compareTo(REPEAT_AFTER) > 0);
    if (closing.getCount() > 0
        && !line.contains(HARMLESS)
        && logged.putIfAbsent(message.find() ? message.group(1) : line, now) == null) {
      LOG.warn("etcd says: {}", line);
    }
  }

  /// A leader that is asked to end first hands over to another member.
  @Override
  public void close() {
    Process running;
    synchronized (this) {
      closing.countDown();
      running = process;
    }
    if (running != null) {
      running.toHandle().destroy(); // unlike the process's own method, it leaves the pipe open
      try {
        if (!running.waitFor(GRACE)) {
          running.destroyForcibly().waitFor();
        }
      } catch (InterruptedException _) {
        running.destroyForcibly();
        Thread.currentThread().interrupt();
      }
    }
  }
}
