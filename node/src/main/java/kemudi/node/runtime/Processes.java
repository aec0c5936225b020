package kemudi.node.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.lifecycle.Stopped;

/// Finds and ends processes that an earlier daemon may have started.
public final class Processes {
  private static final Duration STEP = Duration.ofMillis(10);

  private Processes() {}

  /// Those whose command line has these words in a row.
  public static List<ProcessHandle> withArguments(List<String> words) {
    try (Stream<ProcessHandle> all = ProcessHandle.allProcesses()) {
      return all.filter(process -> Collections.indexOfSubList(commandLine(process), words) > 0)
          .toList();
    }
  }

  /// Sends SIGTERM, and SIGKILL to whatever is left once patience has run out.
  public static void end(List<ProcessHandle> processes, Duration patience) {
    processes.forEach(ProcessHandle::destroy);
    awaitGone(processes, patience);
    kill(processes);
  }

  public static void kill(List<ProcessHandle> processes) {
    processes.forEach(ProcessHandle::destroyForcibly);
    awaitGone(processes, Duration.ofSeconds(10));
  }

  private static void awaitGone(List<ProcessHandle> processes, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      while (processes.stream().anyMatch(Processes::runs) && System.nanoTime() - deadline < 0) {
        Thread.sleep(STEP); // only a parent can be told of an exit
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  /// A zombie that nobody reaps counts as alive to the JDK.
  public static boolean runs(ProcessHandle process) {
    return process.isAlive() && !status(process, "State").orElse("Z").startsWith("Z");
  }

  /// One field of `/proc/PID/status`, unless the process has gone.
  public static Optional<String> status(ProcessHandle process, String field) {
    return read(process, "status")
        .lines()
        .filter(line -> line.startsWith(field + ":"))
        .map(line -> line.substring(field.length() + 1).strip())
        .findFirst();
  }

  /// What a process has open, or nothing if it has gone.
  static List<Path> openFiles(ProcessHandle process) {
    try (Stream<Path> descriptors =
        Files.list(Path.of("/proc", Long.toString(process.pid()), "fd"))) {
      return descriptors.flatMap(Processes::target).toList();
    } catch (IOException | UncheckedIOException _) {
      return List.of();
    }
  }

  private static Stream<Path> target(Path descriptor) {
    try {
      return Stream.of(Files.readSymbolicLink(descriptor));
    } catch (IOException _) {
      return Stream.empty(); // closed since the listing
    }
  }

  private static List<String> commandLine(ProcessHandle process) {
    return List.of(read(process, "cmdline").split("\0", -1));
  }

  private static String read(ProcessHandle process, String file) {
    try {
      return new String(
          Files.readAllBytes(Path.of("/proc", Long.toString(process.pid()), file)), UTF_8);
    } catch (IOException _) {
      return "";
    }
  }
}
