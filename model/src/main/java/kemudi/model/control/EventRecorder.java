package kemudi.model.control;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.EventSource;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.Times;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Writes Events in the background, so that telling never delays doing. A repeat raises the count
/// of the Event that it repeats. Events are best effort: one that cannot be written is dropped.
public final class EventRecorder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EventRecorder.class);
  private static final int REMEMBERED = 512;
  private static final int LONGEST_MESSAGE = 1024;

  private record Subject(ObjectReference about, String type, String reason, String message) {}

  private record Written(ObjectKey key, int count) {}

  private final Client client;
  private final Timers timers;
  private final EventSource source;
  private final WorkQueue<Subject> queue;
  private final Map<Subject, Integer> unwritten = new ConcurrentHashMap<>();

  /// Used by the queue's one worker alone; the least recently used comes first.
  private final LinkedHashMap<Subject, Written> written = new LinkedHashMap<>();

  /// Takes the name that Events show as their source, and the node's name, or "" off a node.
  public EventRecorder(Client client, Timers timers, String component, String host) {
    this.client = client;
    this.timers = timers;
    this.source = EventSource.EMPTY.withComponent(component).withHost(host);
    this.queue = new WorkQueue<>(component + " events", timers);
    queue.serve(1, this::write);
  }

  public void normal(ObjectReference about, String reason, String message) {
    add(about, "Normal", reason, message);
  }

  public void warning(ObjectReference about, String reason, String message) {
    add(about, "Warning", reason, message);
  }

  private void add(ObjectReference about, String type, String reason, String message) {
    Subject subject =
        new Subject(
            about, type, reason, message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
    if (unwritten.size() < REMEMBERED || unwritten.containsKey(subject)) {
      unwritten.merge(subject, 1, Integer::sum);
      queue.add(subject);
    }
  }

  private Next write(Subject subject) {
    Integer times = unwritten.remove(subject);
    if (times == null) {
      return Next.DONE;
    }
    try {
      Written earlier = written.remove(subject);
      Event event = earlier == null ? create(subject, times) : repeat(subject, earlier, times);
      written.put(subject, new Written(event.key(), event.count()));
      if (written.size() > REMEMBERED) {
        written.pollFirstEntry();
      }
    } catch (ApiException e) {
      LOG.debug("dropped the Event {}: {}", subject, e.getMessage());
    }
    return Next.DONE;
  }

  private Event repeat(Subject subject, Written earlier, int times) {
    JsonObject patch =
        JsonObject.of("lastTimestamp", Times.seconds(timers.instant()))
            .with("count", (long) earlier.count() + times);
    try {
      return client.patch(Event.TYPE, earlier.key(), PatchType.MERGE, patch);
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return create(subject, times);
      }
      throw e;
    }
  }

  private Event create(Subject subject, int times) {
    Instant now = timers.instant();
    ObjectReference about = subject.about();
    String prefix =
        about
            .name()
            .substring(0, Math.min(about.name().length(), 200))
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9.-]", "-")
            .replaceAll("[.-]+$", "");
    // kubectl lists Events by name, so the time in it keeps one object's Events in order.
    String name =
        prefix
            + "."
            + Long.toHexString(now.getEpochSecond() * 1_000_000_000L + now.getNano())
            + Integer.toHexString(subject.hashCode() & 0xfff);
    return client.create(
        Event.TYPE
            .named(new ObjectKey(about.namespace().isEmpty() ? "default" : about.namespace(), name))
            .withInvolvedObject(about)
            .withType(subject.type())
            .withReason(subject.reason())
            .withMessage(subject.message())
            .withSource(source)
            .withReportingComponent(source.component())
            .withReportingInstance(source.host())
            .withFirstTimestamp(now)
            .withLastTimestamp(now)
            .withCount(times));
  }

  @Override
  public void close() {
    queue.close();
  }
}
