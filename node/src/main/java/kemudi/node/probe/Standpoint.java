package kemudi.node.probe;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import kemudi.model.client.ApiException;
import kemudi.node.pods.plan.Report;

/// A network namespace, as the process that holds it shows it.
///
/// @param process its folder in `/proc`
/// @param own whether the daemon is in that namespace too
public record Standpoint(Path process, boolean own) {
  public static final Standpoint HERE = new Standpoint(Path.of("/proc/self"), true);

  private static final int LONGEST_FILE = 1 << 16;

  /// Opens a socket.
  @FunctionalInterface
  interface Opening<T> {
    T open() throws IOException;
  }

  /// That of a pod's sandbox, whose process is known by its cgroup under any runtime.
  static Standpoint of(Report pod) {
    return pod.situation()
        .observed()
        .readySandbox()
        .flatMap(
            sandbox ->
                ProcessHandle.allProcesses()
                    .map(process -> Path.of("/proc", Long.toString(process.pid())))
                    .filter(process -> isIn(process, sandbox.id()))
                    .findFirst())
        .map(process -> new Standpoint(process, pod.situation().pod().spec().hostNetwork()))
        .orElseThrow(
            () ->
                ApiException.badRequest("pod " + pod.situation().pod().name() + " is not running"));
  }

  private static boolean isIn(Path process, String sandboxId) {
    try {
      return Files.readString(process.resolve("cgroup"), StandardCharsets.ISO_8859_1)
          .contains(sandboxId);
    } catch (IOException _) {
      return false; // it has just ended
    }
  }

  /// A socket stays in the namespace that it was opened in, whichever thread uses it.
  <T> T open(Opening<T> opening) throws IOException, InterruptedException {
    return own ? opening.open() : NetworkNamespace.openIn(process.resolve("ns/net"), opening);
  }

  String resolvConf() throws IOException {
    Path file = process.resolve("root/etc/resolv.conf");
    // Under another root, a link would lead to a file of the machine.
    OpenOption[] options =
        equals(HERE) ? new OpenOption[0] : new OpenOption[] {LinkOption.NOFOLLOW_LINKS};
    try (InputStream in = Files.newInputStream(file, options)) {
      return new String(in.readNBytes(LONGEST_FILE), StandardCharsets.ISO_8859_1);
    } catch (NoSuchFileException _) {
      return "";
    }
  }
}
