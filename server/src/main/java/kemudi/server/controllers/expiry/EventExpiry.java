package kemudi.server.controllers.expiry;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import kemudi.model.api.core.Event;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;

/// Deletes an Event an hour after it last happened.
public final class EventExpiry implements Component {
  private static final Duration LIFE = Duration.ofHours(1);

  private final Client client;
  private final Timers timers;
  private final Informer<Event> events;
  private final WorkQueue<ObjectKey> queue;

  public EventExpiry(ServerContext context) {
    client = context.client();
    timers = context.timers();
    // Not a shared one: nobody else reads it, and no start should wait for its first list.
    events = new Informer<>(client, Event.TYPE, Query.ALL.withMetadataOnly());
    queue = new WorkQueue<>("event-expiry", timers);
  }

  @Override
  public void start() {
    events.onEvent(
        (before, after) -> {
          if (before == null && after != null) {
            queue.addAfter(after.key(), timeLeft(after, timers.instant()));
          } else if (before != null && after == null) {
            queue.cancelDelay(before.key());
          }
        });
    events.start();
    queue.serve(8, key -> client.find(Event.TYPE, key).map(this::expire).orElse(Next.DONE));
  }

  private Next expire(Event event) {
    Duration left = timeLeft(event, timers.instant());
    if (left.isPositive()) {
      return Next.after(left);
    }
    client.delete(event);
    return Next.DONE;
  }

  /// Times in the future are ignored, or a writer with a wrong clock would keep its Events for
  /// years.
  static Duration timeLeft(Event event, Instant now) {
    Instant last =
        Stream.of(
                event.metadata().creationTimestampOr(now),
                event.lastTimestampOr(Instant.EPOCH),
                event.seriesOrEmpty().lastObservedTimeOr(Instant.EPOCH))
            .filter(time -> !time.isAfter(now))
            .max(Comparator.naturalOrder())
            .filter(time -> time.isAfter(Instant.EPOCH))
            .orElse(now);
    return Duration.between(now, last.plus(LIFE));
  }

  @Override
  public void close() {
    events.close();
    queue.close();
  }
}
