package kemudi.node.usage;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import kemudi.node.runtime.Footprint;

/// The file system that holds images and pods, in bytes.
///
/// @param layers by container id, what each has written outside its volumes
record Disk(
    String device, long capacity, long available, long used, Map<String, Footprint> layers) {
  static Disk holding(Path folder, Map<String, Footprint> layers) throws IOException {
    FileStore store = Files.getFileStore(folder);
    return new Disk(
        store.name(),
        store.getTotalSpace(),
        store.getUsableSpace(),
        store.getTotalSpace() - store.getUnallocatedSpace(),
        layers);
  }

  /// Empty until the runtime has measured it.
  Optional<Long> layerOf(Sample.OfContainer container) {
    return Optional.ofNullable(layers.get(container.run().id())).map(Footprint::bytes);
  }
}
