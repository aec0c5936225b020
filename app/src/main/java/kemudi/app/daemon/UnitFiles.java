package kemudi.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import kemudi.model.host.SafeFiles;

/// The files that tell systemd of the daemon, below a root folder. The package brings them for its
/// own builds. For a checkout or a tarball they are written to `/etc`, where they take precedence.
record UnitFiles(Path root) {
  static final String SERVICE = "kemudi.service";

  private static final String MARK =
      "# Written by `kemudi up`. To change it, use `systemctl edit`.\n";

  /// Its name sorts before that of `systemctl edit`, which therefore wins.
  private static final String ROLE_SETTINGS = SERVICE + ".d/10-role.conf";

  private static final List<String> SLICE_SETTINGS =
      List.of("kemudi.slice.d/kemudi.conf", "kemudi-.slice.d/kemudi.conf");

  /// Whether the administrator has masked the unit, or written one of that name.
  boolean areForeign() throws IOException {
    Path unit = local(SERVICE);
    return Files.exists(unit) && !new String(Files.readAllBytes(unit), UTF_8).startsWith(MARK);
  }

  boolean exist() {
    return Files.exists(local(SERVICE)) || isPackaged();
  }

  /// Has the unit run the jar that ends this command. It names the build and not the launcher, so
  /// that a boot never compiles or upgrades anything.
  void write(List<String> java, DaemonFlags flags) throws IOException {
    if (isPackaged() && Path.of(java.getLast()).startsWith(root.resolve("usr/lib/kemudi"))) {
      delete(); // the package's unit starts the launcher, which has only to be told the flags
      write(
          ROLE_SETTINGS,
          "[Service]\nEnvironment=" + quoted("KEMUDI_DAEMON=" + flags.forLauncher()) + "\n");
      return;
    }
    String start =
        Stream.concat(flags.in(java).stream(), Stream.of(DaemonProcess.SERVICE_ARGUMENT))
            .map(UnitFiles::quoted)
            // The colon keeps a `$` literal, and env takes a path that systemd itself would refuse.
            .collect(joining(" ", "ExecStart=:/usr/bin/env ", ""));
    write(
        SERVICE,
        resource(SERVICE)
            .replaceFirst("(?m)^ExecStart=.*", Matcher.quoteReplacement(start))
            .replaceFirst("Documentation=.*\n", ""));
    for (String name : SLICE_SETTINGS) {
      write(name, resource("slices.conf"));
    }
  }

  /// Deletes what [#write] wrote, and nothing of the administrator's.
  void delete() throws IOException {
    Files.deleteIfExists(local(SERVICE));
    for (String name : Stream.concat(SLICE_SETTINGS.stream(), Stream.of(ROLE_SETTINGS)).toList()) {
      Files.deleteIfExists(local(name));
      try {
        Files.deleteIfExists(requireNonNull(local(name).getParent()));
      } catch (DirectoryNotEmptyException _) {
        // It holds settings of theirs.
      }
    }
  }

  private boolean isPackaged() {
    return Files.exists(root.resolve("usr/lib/systemd/system").resolve(SERVICE));
  }

  private Path local(String name) {
    return root.resolve("etc/systemd/system").resolve(name);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(requireNonNull(local(name).getParent()));
    SafeFiles.write(local(name), MARK + text);
  }

  private static String quoted(String word) {
    return "\""
        + word.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("%", "%%")
        + "\"";
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = requireNonNull(UnitFiles.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
