package kemudi.node.runtime;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import kemudi.model.host.Program;
import kemudi.model.lifecycle.Problem;

/// The machine's own mounts.
public final class SystemMounts implements Mounts {
  @Override
  public void memory(Path folder, OptionalLong sizeLimit) {
    if (!MountTable.read().isMounted(folder)) {
      String size = sizeLimit.isPresent() ? ",size=" + sizeLimit.getAsLong() : "";
      Program.of(
              "mount", "-n", "-t", "tmpfs", "-o", "nodev,nosuid" + size, "tmpfs", folder.toString())
          .output();
    }
  }

  @Override
  public void nfs(String export, Path folder, List<String> options) {
    if (MountTable.read().isMounted(folder)) {
      return;
    }
    if (Program.find("mount.nfs").isEmpty()) {
      throw new Problem(
          "program-missing",
          "The program mount.nfs is not installed on this node",
          "Install the package nfs-common (nfs-utils on Fedora and its relatives).");
    }
    // Called directly, so that a timeout ends the very process that waits. The retries are ours.
    String all = String.join(",", Stream.concat(Stream.of("retry=0"), options.stream()).toList());
    Program.Result result =
        Program.of("mount.nfs", export, folder.toString(), "-n", "-o", all).run();
    if (!result.succeeded()) {
      String complaint = result.errors().strip();
      throw new Problem(
          "nfs-refused",
          "Cannot mount " + export + ": " + complaint,
          complaint.contains("No such device")
              ? "This node's kernel has no NFS client; install its nfs module."
              : "Check that the server is up and exports that path to this node.");
    }
  }

  @Override
  public void bind(Path source, Path target) {
    unmountBelow(target);
    // The source may be an open file under /proc, which must not be turned back into its name.
    Program.of("mount", "-n", "--no-canonicalize", "--bind", source.toString(), target.toString())
        .output();
  }

  @Override
  public void unmountBelow(Path path) {
    List<Path> places = MountTable.read().below(path);
    if (places.isEmpty()) {
      return;
    }
    // It must not look at the places or call a helper, or a dead NFS server would hold it.
    List<String> words =
        new ArrayList<>(List.of("umount", "-n", "--lazy", "--no-canonicalize", "--internal-only"));
    places.forEach(place -> words.add(place.toString()));
    // Its exit code says little, since one unmount may take others with it.
    String complaint = Program.of(words).run().errors().strip();
    List<Path> left = MountTable.read().below(path);
    if (!left.isEmpty()) {
      throw new Problem(
          "still-mounted",
          "Cannot unmount " + left.getFirst() + ": " + complaint,
          "Unmount it by hand and try again.");
    }
  }
}
