package kemudi.node.runtime;

import static java.util.stream.Collectors.toSet;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.lifecycle.Backoff;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// What was sent to a command that ended without reading it, as in `yes | kubectl exec -i p --
/// sleep 1`. containerd reports a command's exit only once its last write of input has returned. If
/// the pipes are full by then it never does, and the session hangs. Reading the pipe frees it.
record UnreadInput(Containerd containerd, String containerId, String processId) {
  private static final Logger LOG = LoggerFactory.getLogger(UnreadInput.class);
  private static final Backoff PAUSE = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(2));

  /// Returns once containerd has removed the command's pipes.
  void discard() throws InterruptedException {
    try {
      for (int looks = 1; ; looks++) {
        Thread.sleep(PAUSE.after(looks));
        Optional<Path> pipe = pipe();
        if (pipe.isEmpty()) {
          return;
        }
        Set<String> open = openStreams();
        if (open.isEmpty()) {
          return;
        }
        // While an output is open, a child of the command lives on and may still want the input.
        if (open.equals(Set.of("stdin"))) {
          empty(pipe.get());
        }
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("the pipes of {} went away", processId, e);
    }
  }

  private Optional<Path> pipe() throws IOException {
    Path sessions =
        containerd.state().resolve("io.containerd.grpc.v1.cri/containers/" + containerId + "/io");
    try (Stream<Path> folders = Files.list(sessions)) {
      return folders
          .map(folder -> folder.resolve(processId + "-stdin"))
          .filter(Files::exists)
          .findFirst();
    }
  }

  /// Which of the command's `stdin`, `stdout` and `stderr` containerd holds open.
  private Set<String> openStreams() {
    String prefix = processId + "-";
    return containerd.process().stream()
        .flatMap(process -> Processes.openFiles(process).stream())
        .map(file -> String.valueOf(file.getFileName()))
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .collect(toSet());
  }

  private static void empty(Path pipe) throws IOException {
    try (InputStream in = openAtOnce(pipe)) {
      var _ = in.read(new byte[in.available()]);
    }
  }

  /// Opening a pipe to read waits for a writer, so for that moment we are one.
  private static InputStream openAtOnce(Path pipe) throws IOException {
    try (FileChannel _ =
        FileChannel.open(pipe, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return new FileInputStream(pipe.toFile());
    }
  }
}
