package kemudi.model.lifecycle;

import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The virtual threads of one component. Closing interrupts them and waits for them to end.
public final class Threads implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Threads.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final String name;
  private final Set<Thread> running = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /// Work that may block, and that ends when it is interrupted.
  @FunctionalInterface
  public interface Task {
    void run() throws InterruptedException, IOException;
  }

  public Threads(String name) {
    this.name = name;
  }

  /// Runs a task, unless this is closed. What it throws is logged.
  public void start(Task task) {
    Thread thread = Thread.ofVirtual().name(name).unstarted(() -> run(task));
    running.add(thread);
    thread.start();
  }

  public boolean isClosed() {
    return closed;
  }

  private void run(Task task) {
    try {
      if (!closed) {
        task.run();
      }
    } catch (InterruptedException | IOException | RuntimeException e) {
      if (!closed) {
        LOG.error("{} failed", name, e);
      }
    } finally {
      running.remove(Thread.currentThread());
    }
  }

  @Override
  public void close() {
    closed = true;
    running.remove(Thread.currentThread());
    running.forEach(Thread::interrupt);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      for (Thread thread : running) {
        if (thread.isAlive() && !thread.join(Duration.ofNanos(deadline - System.nanoTime()))) {
          LOG.warn("a thread of {} is still running", name);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
