package kemudi.node.network.dns;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import kemudi.model.host.SafeFiles;

/// A marked block in the host's `/etc/hosts`. Through it the host, and so the runtime, resolves
/// Service names, while the host's own DNS never depends on us. All other bytes stay as they are.
public final class HostsFile {
  public static final Path SYSTEM = Path.of("/etc/hosts");

  private static final String BEGIN = "# BEGIN kemudi: the names of Services\n";
  private static final String END = "# END kemudi\n";

  /// One of our lines. Any other that someone puts in the block is theirs, and is kept.
  private static final Pattern OURS = Pattern.compile("[0-9.]+\\s+\\S+\\.svc\\.\\S+\\s+\\S+\\.svc");

  private final Path file;
  private volatile Optional<FileTime> written = Optional.empty();

  public HostsFile(Path file) {
    this.file = file;
  }

  /// The file's text with these lines as our block, or with no block if there are none.
  static String withBlock(String text, List<String> lines) {
    StringBuilder theirs = new StringBuilder();
    boolean inside = false;
    for (String line : text.split("(?<=\n)", -1)) {
      boolean begins = line.startsWith("# BEGIN kemudi:");
      boolean ends = line.strip().equals(END.strip());
      if (!begins && !ends && !(inside && OURS.matcher(line.strip()).matches())) {
        theirs.append(line);
      }
      inside = (inside || begins) && !ends;
    }
    if (lines.isEmpty()) {
      return theirs.toString();
    }
    String separator = theirs.isEmpty() || theirs.charAt(theirs.length() - 1) == '\n' ? "" : "\n";
    return theirs + separator + lines.stream().collect(joining("\n", BEGIN, "\n" + END));
  }

  /// Whether someone else has written the file since we did.
  boolean wasDisturbed() {
    return written.isPresent() && !written.equals(modified());
  }

  public void write(List<String> lines) throws IOException {
    boolean exists = Files.exists(file);
    String before = exists ? Files.readString(file, StandardCharsets.ISO_8859_1) : "";
    String after = withBlock(before, lines);
    if (!after.equals(before)) {
      Path real = exists ? file.toRealPath() : file;
      byte[] bytes = after.getBytes(StandardCharsets.ISO_8859_1);
      try {
        SafeFiles.write(
            real,
            bytes,
            exists
                ? PosixFilePermissions.toString(Files.getPosixFilePermissions(real))
                : "rw-r--r--");
      } catch (FileSystemException _) {
        Files.write(real, bytes); // in a container it is a mount point, which cannot be replaced
      }
    }
    written = modified();
  }

  private Optional<FileTime> modified() {
    try {
      return Optional.of(Files.getLastModifiedTime(file));
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
