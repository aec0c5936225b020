package kemudi.model.control;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.client.ApiException;
import kemudi.model.lifecycle.Timers;

/// Requests that last, such as watches and sessions. Each was let in once, and its thread is
/// interrupted when the credential behind it ends. With none open, nothing runs.
public final class OpenCalls {
  private static final String ALL = "";

  /// A request that is being followed, until it is closed.
  public interface Open extends AutoCloseable {
    @Override
    void close();
  }

  private record Terms(Instant expiry, Collection<String> ties, Runnable recheck) {}

  private final Timers timers;
  private final Duration every;
  private final Map<Thread, Terms> open = new ConcurrentHashMap<>();
  private final WorkQueue<String> reviews;

  /// Takes how often to look for an end that nobody has told of.
  public OpenCalls(Timers timers, Duration every) {
    this.timers = timers;
    this.every = every;
    this.reviews = new WorkQueue<>("open calls", timers);
    reviews.serve(1, this::endLapsed);
  }

  /// Follows the request of this thread.
  ///
  /// @param ties the uids of the objects that its credential depends on
  /// @param recheck throws a 401 or 403 once the credential is no good
  public Open follow(Instant expiry, Collection<String> ties, Runnable recheck) {
    Thread thread = Thread.currentThread();
    open.put(thread, new Terms(expiry, ties, recheck));
    reviews.addAfter(ALL, until(expiry));
    return () -> open.remove(thread);
  }

  /// Has every request checked again, soon.
  public void reviewAll() {
    review(ALL);
  }

  /// The same, for those that are tied to one object.
  public void review(String uid) {
    if (!open.isEmpty()) {
      reviews.add(uid);
    }
  }

  private Next endLapsed(String tie) {
    open.forEach(
        (thread, terms) -> {
          if ((tie.equals(ALL) || terms.ties().contains(tie))
              && hasLapsed(terms)
              && open.remove(thread, terms)) {
            thread.interrupt();
          }
        });
    if (tie.equals(ALL)) {
      open.values().stream()
          .map(Terms::expiry)
          .min(Comparator.naturalOrder())
          .ifPresent(first -> reviews.addAfter(ALL, until(first)));
    }
    return Next.DONE;
  }

  private boolean hasLapsed(Terms terms) {
    try {
      terms.recheck().run();
    } catch (ApiException e) {
      if (e.code() == 401 || e.code() == 403) { // any other says nothing about the credential
        return true;
      }
    }
    return !timers.instant().isBefore(terms.expiry());
  }

  private Duration until(Instant expiry) {
    Instant now = timers.instant();
    return expiry.isBefore(now.plus(every)) ? Duration.between(now, expiry) : every;
  }
}
