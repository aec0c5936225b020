package kemudi.model.lifecycle;

/// Unwinds a thread that was interrupted while it waited, which here always means that its
/// component is closing. The thread's interrupt flag is set again.
public final class Stopped extends RuntimeException {
  public Stopped(InterruptedException cause) {
    super("interrupted while waiting", cause);
    Thread.currentThread().interrupt();
  }
}
