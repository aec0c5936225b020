package kemudi.app.machine;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/// Finds who listens on a TCP port, as `ss -ltnp` does.
final class Listeners {
  private static final String LISTENING = "0A";

  private Listeners() {}

  /// The holder in words, such as `nginx (pid 812)`, if the port is taken on any address.
  static Optional<String> holder(int port) {
    String suffix = ":" + HexFormat.of().withUpperCase().toHexDigits((short) port);
    return Stream.of("/proc/net/tcp", "/proc/net/tcp6")
        .flatMap(Listeners::rows)
        .filter(fields -> fields[1].endsWith(suffix) && fields[3].equals(LISTENING))
        .findFirst()
        .map(fields -> owner("socket:[" + fields[9] + "]"));
  }

  private static Stream<String[]> rows(String table) {
    try {
      return Files.readAllLines(Path.of(table)).stream()
          .skip(1)
          .map(line -> line.strip().split(" +", -1));
    } catch (IOException _) {
      return Stream.empty(); // a kernel without IPv6
    }
  }

  private static String owner(String socket) {
    return ProcessHandle.allProcesses()
        .flatMap(process -> nameIfHolding(process.pid(), socket).stream())
        .findFirst()
        .orElse("another program");
  }

  private static Optional<String> nameIfHolding(long pid, String socket) {
    Path process = Path.of("/proc", Long.toString(pid));
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
      for (Path descriptor : descriptors) {
        if (Files.isSymbolicLink(descriptor)
            && Files.readSymbolicLink(descriptor).toString().equals(socket)) {
          return Optional.of(
              Files.readString(process.resolve("comm")).strip() + " (pid " + pid + ")");
        }
      }
    } catch (IOException | DirectoryIteratorException _) {
      // It has just ended, or is not ours to look into.
    }
    return Optional.empty();
  }
}
