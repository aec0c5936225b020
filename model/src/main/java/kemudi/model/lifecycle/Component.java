package kemudi.model.lifecycle;

/// A long-lived part. Its constructor takes what it needs and starts nothing.
public interface Component extends AutoCloseable {
  /// Returns once the part is ready for use, or throws, best a [Problem].
  void start();

  /// Stops the part's threads and closes its files and sockets, also after a start that failed.
  @Override
  void close();
}
