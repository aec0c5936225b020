package kemudi.server.api;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.client.ApiException;
import kemudi.model.client.WatchEvent;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.Resource;
import kemudi.server.rules.Trait;
import kemudi.server.store.CompactedException;
import kemudi.server.store.Entry;
import kemudi.server.store.Store;

/// One watch: a position in the store's history, and the selectors through which it is seen.
public final class Watching<T extends Resource<T>> {
  private static final Duration BOOKMARK_INTERVAL = Duration.ofMinutes(1);
  private static final Duration LONGEST = Duration.ofDays(365);

  /// How long a watch may outlive its kind: the wait for changes is cut into pieces this long.
  private static final Duration CUSTOM_KIND_CHECK = Duration.ofSeconds(5);

  /// One event, not yet encoded.
  public record Event(WatchEvent.Type type, Item item) {}

  private final Shelf<T> shelf;
  private final Kinds kinds;
  private final Filter<T> filter;
  private final String prefix;
  private final boolean bookmarks;
  private final long end;
  private List<Event> opening = List.of();
  private long position;
  private long nextBookmark = System.nanoTime() + BOOKMARK_INTERVAL.toNanos();
  private boolean ended;

  Watching(Shelf<T> shelf, Kinds kinds, Request request) {
    ResourceVersions.checkOptions(request);
    this.shelf = shelf;
    this.kinds = kinds;
    this.filter = new Filter<>(shelf.kind(), request);
    this.prefix = shelf.prefix(request.key().namespace());
    this.bookmarks = request.flag("allowWatchBookmarks");
    long timeout = request.number("timeoutSeconds");
    this.end =
        System.nanoTime()
            + TimeUnit.SECONDS.toNanos(
                timeout > 0 ? Math.min(timeout, LONGEST.toSeconds()) : LONGEST.toSeconds());
    long requested = ResourceVersions.requested(request, shelf.store());
    boolean explicit = request.call().parameters().containsKey("sendInitialEvents");
    if (explicit ? request.flag("sendInitialEvents") : requested == 0) {
      replay(explicit && bookmarks);
    } else {
      position = requested == 0 ? shelf.store().revision() : requested;
    }
  }

  /// Waits for the next events, and returns none once the watch is over. Throws a 410 if the reader
  /// has fallen so far behind that events would be missing.
  public List<Event> next() throws InterruptedException {
    List<Event> events = new ArrayList<>(opening);
    opening = List.of();
    while (events.isEmpty() && !ended) {
      boolean served = kinds.isServed(shelf.kind());
      long wait = Math.min(end - System.nanoTime(), nextBookmark - System.nanoTime());
      if (shelf.kind().traits().has(Trait.CUSTOM)) {
        wait = served ? Math.min(wait, CUSTOM_KIND_CHECK.toNanos()) : 0;
      }
      read(Duration.ofNanos(wait), events);
      long now = System.nanoTime();
      ended = now - end >= 0 || !served;
      if (ended || now - nextBookmark >= 0) {
        nextBookmark = now + BOOKMARK_INTERVAL.toNanos();
        if (bookmarks) {
          events.add(bookmark(ObjectMeta.EMPTY));
        }
      }
    }
    return events;
  }

  private void replay(boolean markEnd) {
    Store.Snapshot snapshot = shelf.store().list(prefix, "", 0);
    position = snapshot.revision();
    opening = new ArrayList<>();
    for (Item item :
        shelf.items(snapshot.entries().stream().filter(filter.topic()::covers).toList())) {
      if (filter.matches(item)) {
        opening.add(new Event(WatchEvent.Type.ADDED, item));
      }
    }
    if (markEnd) {
      opening.add(bookmark(ObjectMeta.EMPTY.putInAnnotations("k8s.io/initial-events-end", "true")));
    }
  }

  private void read(Duration patience, List<Event> events) throws InterruptedException {
    try {
      Store.Changes changes =
          shelf.store().changes(shelf.collection(), filter.topic(), position, patience);
      for (Store.Change change : changes.changes()) {
        if (change.key().startsWith(prefix)) {
          event(change).ifPresent(events::add);
        }
      }
      position = changes.revision();
    } catch (CompactedException e) {
      throw ApiException.expired(String.valueOf(e.getMessage()));
    } catch (Problem e) {
      throw ApiException.unavailable(e.getMessage(), e);
    }
  }

  /// An object that enters the selection is added, and one that leaves it is deleted, showing its
  /// last selected content under the new revision.
  private Optional<Event> event(Store.Change change) {
    Optional<Item> after =
        Optional.ofNullable(change.after()).map(shelf::item).filter(filter::matches);
    Optional<Entry> before =
        Optional.ofNullable(change.before())
            .filter(entry -> filter.selectsEverything() || filter.matches(shelf.item(entry)));
    if (after.isPresent()) {
      return Optional.of(
          new Event(
              before.isPresent() ? WatchEvent.Type.MODIFIED : WatchEvent.Type.ADDED, after.get()));
    }
    if (before.isEmpty() && change.after() == null) {
      // The right to see a project goes before the project does, and its deleter waits for this.
      return filter
          .restrictedName()
          .map(
              name ->
                  shelf
                      .type()
                      .empty()
                      .withMetadata(
                          ObjectMeta.EMPTY
                              .withName(name)
                              .withResourceVersion(Long.toString(change.revision()))))
          .map(named -> new Event(WatchEvent.Type.DELETED, new Item.Built(named.json())));
    }
    return before.map(
        entry -> new Event(WatchEvent.Type.DELETED, shelf.item(entry.at(change.revision()))));
  }

  private Event bookmark(ObjectMeta metadata) {
    T object =
        shelf.type().empty().withMetadata(metadata.withResourceVersion(Long.toString(position)));
    return new Event(WatchEvent.Type.BOOKMARK, new Item.Built(object.json()));
  }
}
