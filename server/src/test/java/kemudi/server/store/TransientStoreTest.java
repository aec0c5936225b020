package kemudi.server.store;

import java.nio.file.Path;
import java.time.InstantSource;
import org.junit.jupiter.api.io.TempDir;

class TransientStoreTest extends StoreContract {
  @TempDir Path folder;
  private TransientStore only;

  /// A test's data is in the store itself, so a restart is one of the same store.
  @Override
  DurableStore store(long historyBytes) {
    if (only == null) {
      only =
          new TransientStore(
              new Sealer(folder.resolve(Sealer.FILE), InstantSource.system()), historyBytes);
    }
    return only;
  }
}
