package kemudi.node.pods;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import kemudi.model.api.core.Pod;
import kemudi.model.lifecycle.Stopped;
import kemudi.node.pods.logs.LogFiles;
import kemudi.node.pods.logs.LogQuery;
import kemudi.node.pods.logs.LogReader;
import kemudi.node.pods.plan.Member;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.Observed;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The termination messages of one pod's containers: each run gets a file to write its own to.
final class LastWords {
  private static final Logger LOG = LoggerFactory.getLogger(LastWords.class);
  private static final int LONGEST = 4096;
  private static final int LONGEST_FROM_LOG = 2048;
  private static final int LINES_FROM_LOG = 80;

  private final Path folder;
  private final LogFiles logs;
  private Map<String, String> read = Map.of();

  LastWords(Path podFolder, LogFiles logs) {
    this.folder = podFolder.resolve("messages");
    this.logs = logs;
  }

  private Path file(String container, int attempt) {
    return folder.resolve(container + "." + attempt);
  }

  /// Makes the empty file of a new run, which may run as anyone.
  Path prepare(String container, int attempt) throws IOException {
    Files.createDirectories(folder);
    return Files.setAttribute(
        Files.write(file(container, attempt), new byte[0]), "unix:mode", 0666);
  }

  void remove(Instance run) throws IOException {
    Files.deleteIfExists(file(run.name(), run.attempt()));
  }

  /// The message of each run that has ended, by container id.
  Map<String, String> of(Pod pod, Observed observed) {
    Map<String, String> earlier = read;
    read =
        observed.instances().stream()
            .filter(run -> run.exit().isPresent())
            .collect(
                Collectors.toMap(
                    Instance::id,
                    run ->
                        Optional.ofNullable(earlier.get(run.id()))
                            .orElseGet(() -> message(pod, run))));
    return read;
  }

  private String message(Pod pod, Instance run) {
    try {
      String own = tail(file(run.name(), run.attempt()));
      boolean fallsBack =
          Member.named(pod, run.name())
              .filter(
                  member ->
                      member.spec().terminationMessagePolicy().equals("FallbackToLogsOnError"))
              .isPresent();
      if (!own.isEmpty() || !run.failed() || !fallsBack) {
        return own;
      }
      ByteArrayOutputStream log = new ByteArrayOutputStream();
      new LogReader(logs.file(pod, run), LogQuery.lastLines(LINES_FROM_LOG), log).copy(() -> false);
      int length = Math.min(log.size(), LONGEST_FROM_LOG);
      return new String(log.toByteArray(), log.size() - length, length, UTF_8);
    } catch (IOException e) {
      LOG.warn(
          "cannot read the termination message of {} in {}: {}",
          run.name(),
          pod.key(),
          e.toString());
      return "";
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  private static String tail(Path file) throws IOException {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return "";
    }
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(Math.max(0, Files.size(file) - LONGEST));
      return new String(in.readNBytes(LONGEST), UTF_8);
    }
  }
}
