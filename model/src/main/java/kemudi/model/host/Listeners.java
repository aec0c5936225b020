package kemudi.model.host;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/// Finds who listens on a port, as `ss -ltnp` does.
public final class Listeners {
  private static final String LISTENING = "0A";
  private static final String UNCONNECTED = "07";

  private Listeners() {}

  /// The holder in words, such as `nginx (pid 812)`, if the TCP port is taken on any address.
  public static Optional<String> holder(int port) {
    return holder("/proc/net/tcp", LISTENING, port);
  }

  public static Optional<String> udpHolder(int port) {
    return holder("/proc/net/udp", UNCONNECTED, port);
  }

  private static Optional<String> holder(String table, String state, int port) {
    String suffix = ":" + HexFormat.of().withUpperCase().toHexDigits((short) port);
    return Stream.of(table, table + "6")
        .flatMap(Listeners::rows)
        .filter(fields -> fields[1].endsWith(suffix) && fields[3].equals(state))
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
