package kemudi.node.runtime;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/// Mounts and unmounts. It needs root, so tests have a fake.
public interface Mounts {
  /// Mounts memory on a folder, unless something is mounted there.
  void memory(Path folder, OptionalLong sizeLimit);

  /// Mounts an NFS export such as `nas:/srv` on a folder, unless something is mounted there.
  void nfs(String export, Path folder, List<String> options);

  /// Shows `source` at `target`, in place of whatever was mounted there.
  void bind(Path source, Path target);

  /// Unmounts everything at or under a path, or throws: only then is it safe to delete.
  void unmountBelow(Path path);
}
