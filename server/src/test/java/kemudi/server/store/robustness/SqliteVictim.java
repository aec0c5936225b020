package kemudi.server.store.robustness;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import kemudi.server.store.Sealer;
import kemudi.server.store.SqliteStore;
import kemudi.server.store.Store;

/// A process that works on a store until it is killed, and writes its history to standard output.
final class SqliteVictim {
  private SqliteVictim() {}

  /// Takes the database, a seed, and each watcher's position.
  public static void main(String[] arguments) throws IOException {
    ObjectOutputStream out =
        new ObjectOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    System.setOut(System.err);
    Store store =
        new SqliteStore(
            Path.of(arguments[0]),
            new Sealer(Path.of(arguments[0] + ".keys"), InstantSource.system()),
            Workload.HISTORY_BYTES);
    tell(out, new Event.Opening());
    store.start();
    try (var _ =
        new Workload(
            Long.parseLong(arguments[1]),
            List.of(() -> store),
            Stream.of(arguments).skip(2).map(Long::valueOf).toList(),
            event -> tell(out, event))) {
      System.in.readAllBytes(); // so that it does not outlive the test
    }
  }

  private static synchronized void tell(ObjectOutputStream out, Event event) {
    try {
      out.writeObject(event);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
