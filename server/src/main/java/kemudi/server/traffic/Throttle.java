package kemudi.server.traffic;

import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import kemudi.model.client.ApiException;
import kemudi.model.net.IpAddress;
import kemudi.server.auth.User;

/// Gives each request a place in its lane, or a 429. A burst waits a moment for its caller's
/// earlier requests, so only a lasting flood is refused.
public final class Throttle {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);
  private static final int MOST_WAITING = 256;

  /// Held while a request is served.
  public interface Place extends AutoCloseable {
    @Override
    void close();
  }

  private record Key(Lane lane, String caller) {}

  /// One caller's places in one lane. It exists while any is held or waited for.
  private static final class Share {
    final Semaphore places;
    int users;

    Share(int places) {
      this.places = new Semaphore(places, true);
    }
  }

  private final Map<Key, Share> shares = new HashMap<>();
  private final Map<Lane, Integer> held = new EnumMap<>(Lane.class);

  public Place enter(Lane lane, User user, IpAddress source) throws InterruptedException {
    Key key = new Key(lane, user.equals(User.ANONYMOUS) ? "anonymous at " + source : user.name());
    Share share = join(key);
    boolean own = false;
    boolean entered = false;
    try {
      own =
          share.places.tryAcquire(
              lane == Lane.STREAMS ? 0 : LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
      if (!own) {
        throw refusal(key.caller() + " has " + lane.perCaller + " " + lane + " open");
      }
      count(lane, ceiling(lane, user));
      entered = true;
      return () -> leave(key, share, true, true);
    } finally {
      if (!entered) {
        leave(key, share, own, false);
      }
    }
  }

  public synchronized int held(Lane lane) {
    return held.getOrDefault(lane, 0);
  }

  private synchronized Share join(Key key) {
    Share share = shares.computeIfAbsent(key, _ -> new Share(key.lane().perCaller));
    if (share.users >= key.lane().perCaller + MOST_WAITING) {
      throw refusal(key.caller() + " has " + key.lane().perCaller + " " + key.lane() + " open");
    }
    share.users++;
    return share;
  }

  /// Strangers cannot crowd out tenants, nor those the nodes and administrators, whom their own
  /// shares bound.
  private static int ceiling(Lane lane, User user) {
    if (user.isMaster() || user.groups().contains("system:nodes")) {
      return Integer.MAX_VALUE;
    }
    return user.equals(User.ANONYMOUS) ? lane.total / 2 : lane.total;
  }

  private synchronized void count(Lane lane, int ceiling) {
    if (held(lane) >= ceiling) {
      throw refusal("the server has " + ceiling + " " + lane + " open");
    }
    held.merge(lane, 1, Integer::sum);
  }

  private synchronized void leave(Key key, Share share, boolean own, boolean counted) {
    if (counted) {
      held.merge(key.lane(), -1, Integer::sum);
    }
    if (own) {
      share.places.release();
    }
    if (--share.users == 0) {
      shares.remove(key);
    }
  }

  private static ApiException refusal(String why) {
    return ApiException.of(
            429,
            "TooManyRequests",
            "Too many requests, please try again later: " + why + ", which is the limit")
        .withDetails(details -> details.withRetryAfterSeconds(1));
  }
}
