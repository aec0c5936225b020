package kemudi.node.network.kernel;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import org.jspecify.annotations.Nullable;

/// The one sysctl that a node needs, `net.ipv4.ip_forward`.
///
/// @param sysctl the kernel's file for it
/// @param note exists if forwarding was off before we came; a reboot forgets both together
public record Forwarding(Path sysctl, Path note) {
  public static Forwarding of(Layout layout) {
    return new Forwarding(
        Path.of("/proc/sys/net/ipv4/ip_forward"),
        layout.run().resolve("network/forwarding-was-off"));
  }

  /// Throws a [Problem] if it is off and cannot be switched on. It changes nothing.
  public void check() {
    if (!isOn() && !Files.isWritable(sysctl)) {
      throw unusable(null);
    }
  }

  /// Switches it on for [#undo] to switch off again, unless it is on already.
  public void begin() {
    check(); // or the note would stay, and no undo could succeed
    if (!isOn()) {
      try {
        SafeFiles.write(note, "");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      set("1");
    }
  }

  /// Switches it back on if someone has switched it off, and returns whether they had.
  public boolean heal() {
    boolean off = !isOn();
    if (off) {
      set("1");
    }
    return off;
  }

  public void undo() throws IOException {
    if (Files.exists(note)) {
      set("0");
      Files.delete(note);
    }
  }

  public boolean isOn() {
    // Not readString: it reads one byte first, and a sysctl answers only its first read.
    try (InputStream in = Files.newInputStream(sysctl)) {
      return in.read() != '0';
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private void set(String value) {
    try {
      Files.writeString(sysctl, value);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private Problem unusable(@Nullable IOException cause) {
    return new Problem(
        "sysctl-read-only",
        "Pods need net.ipv4.ip_forward=1, but " + sysctl + " cannot be changed",
        "Set it from outside this container, or make /proc/sys/net writable.",
        cause);
  }
}
