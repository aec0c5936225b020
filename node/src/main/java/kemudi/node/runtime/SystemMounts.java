package kemudi.node.runtime;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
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
    List<String> words = new ArrayList<>(List.of("umount", "-n", "--lazy"));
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
