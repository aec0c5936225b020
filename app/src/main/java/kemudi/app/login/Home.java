package kemudi.app.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.host.Program;
import kemudi.model.host.SafeFiles;

/// Someone's home folder, in which root edits files that must stay theirs.
public record Home(Path folder) {
  private static final int MAX_BYTES = 16 << 20;

  /// The home of whoever ran `sudo`, else `$HOME`.
  public static Optional<Home> ofCaller(Map<String, String> environment) {
    return Optional.ofNullable(environment.get("SUDO_USER"))
        .flatMap(Home::lookUp)
        .or(() -> Optional.ofNullable(environment.get("HOME")))
        .filter(folder -> folder.startsWith("/"))
        .map(folder -> new Home(Path.of(folder)));
  }

  private static Optional<String> lookUp(String user) {
    String[] fields =
        Program.of("getent", "passwd", "--", user).run().output().strip().split(":", -1);
    return fields.length == 7 ? Optional.of(fields[5]) : Optional.empty();
  }

  /// Replaces a file with what `change` makes of its bytes, which are none if it is absent. A link
  /// to the file is followed, and an empty result leaves the file untouched.
  void edit(String name, Function<byte[], Optional<String>> change) throws IOException {
    Map<String, Object> owner = Files.readAttributes(folder, "unix:uid,gid");
    Path file = folder.resolve(name);
    Path parent = requireNonNull(file.getParent());
    byte[] before = {};
    String mode = "rw-------";
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      file = file.toRealPath();
      requireTheirs(file, owner);
      if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
        throw new IOException("it is not a plain file of at most 16 MiB");
      }
      before = Files.readAllBytes(file);
      // It is about to hold a credential, so only its owner keeps any rights.
      mode =
          PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).substring(0, 3)
              + "------";
    } else if (Files.exists(parent)) {
      requireTheirs(parent.toRealPath(), owner);
    }
    Optional<String> after = change.apply(before);
    if (after.isEmpty()) {
      return;
    }
    if (!Files.exists(parent)) {
      giveTo(
          owner,
          Files.createDirectory(
              parent,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))));
    }
    SafeFiles.write(file, after.get().getBytes(UTF_8), mode);
    giveTo(owner, file);
  }

  /// A link must not lead root to a file that the home's owner could not have written.
  private void requireTheirs(Path real, Map<String, Object> owner) throws IOException {
    if (!real.startsWith(folder.toRealPath())
        && !Files.getAttribute(real, "unix:uid").equals(owner.get("uid"))) {
      throw new IOException("it leads to " + real + ", which is someone else's");
    }
  }

  private static void giveTo(Map<String, Object> owner, Path path) throws IOException {
    for (String id : List.of("uid", "gid")) {
      Files.setAttribute(
          path, "unix:" + id, requireNonNull(owner.get(id)), LinkOption.NOFOLLOW_LINKS);
    }
  }
}
