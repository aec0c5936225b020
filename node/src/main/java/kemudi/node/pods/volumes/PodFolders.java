package kemudi.node.pods.volumes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.node.runtime.Mounts;

/// Where the files of pods are kept. Secrets and tokens go to memory, and so never reach a disk.
public record PodFolders(Layout layout, Mounts mounts) {
  private Path diskRoot() {
    return layout.data().resolve("pods");
  }

  private Path memoryRoot() {
    return layout.run().resolve("pods");
  }

  public Path onDisk(String podUid) {
    return diskRoot().resolve(podUid);
  }

  /// The folder of an `emptyDir` volume that is on disk.
  public Path emptyDir(String podUid, String volume) {
    return onDisk(podUid).resolve("volumes").resolve(volume);
  }

  Path inMemory(String podUid) {
    return memoryRoot().resolve(podUid);
  }

  /// Where a pod's NFS volumes are mounted. It is apart from the folders that are deleted with all
  /// that is in them, because a slow mount may complete at any moment.
  Path remote(String podUid) {
    return layout.run().resolve("nfs").resolve(podUid);
  }

  void removeRemote(String podUid) throws IOException {
    Path folder = remote(podUid);
    if (Files.isDirectory(folder)) {
      mounts.unmountBelow(folder);
      try (Stream<Path> places = Files.list(folder)) {
        for (Path place : places.toList()) {
          Files.deleteIfExists(place);
        }
      }
      Files.deleteIfExists(folder);
    }
  }

  /// Makes the two roots, closed to all but root. The one in memory is a mount of its own because
  /// `/run` is small and forbids running programs, which a Secret may hold.
  public void prepare() throws IOException {
    for (Path root : List.of(diskRoot(), memoryRoot())) {
      Files.createDirectories(root);
    }
    mounts.memory(memoryRoot(), OptionalLong.empty());
    for (Path root : List.of(diskRoot(), memoryRoot())) {
      Files.setAttribute(root, "unix:mode", 0700);
    }
  }

  /// The pods that have a folder. Each gets one before anything else is done for it.
  public List<String> podUids() throws IOException {
    if (!Files.isDirectory(diskRoot())) {
      return List.of();
    }
    try (Stream<Path> folders = Files.list(diskRoot())) {
      return folders.map(folder -> folder.getFileName().toString()).toList();
    }
  }

  /// Deletes a pod's own volumes. Whatever is mounted is unmounted first, or the deletion would
  /// reach through into a host path.
  public void removeVolumes(String podUid) throws IOException {
    removeRemote(podUid);
    mounts.unmountBelow(inMemory(podUid));
    mounts.unmountBelow(onDisk(podUid));
    SafeFiles.deleteTree(inMemory(podUid));
    SafeFiles.deleteTree(onDisk(podUid).resolve("volumes"));
  }

  public void remove(String podUid) throws IOException {
    removeVolumes(podUid);
    SafeFiles.deleteTree(onDisk(podUid));
  }

  /// Unmounts everything, and keeps what is on disk.
  public void unmountAll() throws IOException {
    mounts.unmountBelow(memoryRoot());
    for (String podUid : podUids()) {
      removeRemote(podUid);
      mounts.unmountBelow(onDisk(podUid));
    }
    SafeFiles.deleteTree(memoryRoot());
  }
}
