package kemudi.node.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.api.core.NodeSystemInfo;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.Kubernetes;
import kemudi.model.value.Quantity;
import kemudi.node.runtime.Platform;

/// What this machine is and has, read from the kernel.
///
/// @param root `/` on a real machine
/// @param data a folder on the disk that holds images and pods
public record Machine(Path root, Path data) implements Hardware {
  /// Fewer than the addresses of a node's range.
  private static final int MOST_PODS = 110;

  /// Pods may not request this, since by default they are evicted when less is left.
  private static final long SPARE_MEMORY = 100L << 20;

  public long memory() {
    return memoryField("MemTotal");
  }

  @Override
  public Map<String, Quantity> capacity() {
    long cores = text("proc/stat").lines().filter(line -> line.matches("cpu[0-9]+ .*")).count();
    return Map.of(
        "cpu",
        Quantity.of(cores),
        "memory",
        Quantity.ofBytes(memory()),
        "ephemeral-storage",
        Quantity.ofBytes(disk().getTotalSpace()),
        "pods",
        Quantity.of(MOST_PODS));
  }

  /// What is left for pods.
  public Map<String, Quantity> allocatable(Map<String, Quantity> reserved) {
    Map<String, Quantity> left = new TreeMap<>(capacity());
    left.computeIfPresent("memory", (_, all) -> all.minus(Quantity.ofBytes(SPARE_MEMORY)));
    reserved.forEach(
        (resource, amount) ->
            left.computeIfPresent(resource, (_, all) -> all.minus(amount).max(Quantity.ZERO)));
    return left;
  }

  /// The data folder or, before it is made, the nearest one above it.
  private File disk() {
    return Stream.iterate(data.toAbsolutePath().toFile(), Objects::nonNull, File::getParentFile)
        .filter(File::exists)
        .findFirst()
        .orElseThrow();
  }

  @Override
  public NodeSystemInfo info() {
    Matcher name =
        Pattern.compile("(?m)^PRETTY_NAME=\"?([^\"\\n]*)").matcher(text("etc/os-release"));
    String machineId = text("etc/machine-id");
    String uuid = text("sys/class/dmi/id/product_uuid");
    return NodeSystemInfo.EMPTY
        .withArchitecture(Platform.architecture())
        .withOperatingSystem("linux")
        .withOsImage(name.find() ? name.group(1) : "Linux")
        .withKernelVersion(text("proc/sys/kernel/osrelease"))
        .withBootID(text("proc/sys/kernel/random/boot_id"))
        .withMachineID(machineId)
        .withSystemUUID(uuid.isEmpty() ? machineId : uuid)
        .withKubeletVersion(Kubernetes.VERSION)
        .withKubeProxyVersion("");
  }

  private long memoryField(String name) {
    Matcher field =
        Pattern.compile("(?m)^" + name + ":\\s*([0-9]+) kB").matcher(text("proc/meminfo"));
    if (!field.find()) {
      throw new Problem(
          "no-proc",
          "Cannot read " + name + " from " + root.resolve("proc/meminfo"),
          "Mount /proc.");
    }
    return Long.parseLong(field.group(1)) << 10;
  }

  /// A file's text, or "" where this machine has no such file. It is read in one piece, because the
  /// files under `/proc/sys` give nothing to a second read.
  private String text(String file) {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(root.resolve(file)))) {
      return new String(in.readNBytes(1 << 20), UTF_8).strip();
    } catch (IOException _) {
      return "";
    }
  }
}
