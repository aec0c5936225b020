package kemudi.server.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.meta.ListMeta;
import kemudi.model.api.meta.Status;
import kemudi.model.client.ApiException;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.server.rules.KindRules;
import kemudi.server.store.CompactedException;
import kemudi.server.store.Entry;
import kemudi.server.store.Store;

/// Answers get and list.
record Reading<T extends Resource<T>>(Shelf<T> shelf, Request request) {
  /// How many objects are converted at a time while a page is being filled.
  private static final int STRIDE = 500;

  Item get() {
    ResourceVersions.requested(request, shelf.store());
    ObjectKey key = request.key();
    Optional<Item> item =
        shelf.kind() instanceof KindRules.Computed<T> computed
            ? computed.compute(key, request.user()).map(object -> new Item.Built(object.json()))
            : shelf.findItem(key);
    return item.orElseThrow(() -> ApiException.notFound(shelf.type(), key.name()));
  }

  Reply.Many list() {
    ResourceVersions.checkOptions(request);
    Filter<T> filter = new Filter<>(shelf.kind(), request);
    if (shelf.kind() instanceof KindRules.Computed<T> computed) {
      List<Item> items =
          computed.compute(request.key().namespace()).stream()
              .<Item>map(object -> new Item.Built(object.json()))
              .filter(filter::matches)
              .toList();
      return new Reply.Many(shelf.kind(), items, ListMeta.EMPTY);
    }
    // Revision 0 asks for whatever is at hand, which upstream answers in one piece.
    long limit = request.parameter("resourceVersion").equals("0") ? 0 : request.number("limit");
    return page(snapshot(limit), filter, limit > 0 ? limit : Long.MAX_VALUE);
  }

  private Store.Snapshot snapshot(long limit) {
    long requested = ResourceVersions.requested(request, shelf.store());
    if (!request.parameter("continue").isEmpty()) {
      if (requested != 0) {
        throw ApiException.badRequest(
            "specifying resource version is not allowed when using continue");
      }
      return continued(ContinueToken.parse(request.parameter("continue")));
    }
    String match = request.parameter("resourceVersionMatch");
    boolean exact = match.equals("Exact") || (match.isEmpty() && limit > 0);
    try {
      return shelf.store().list(prefix(), "", exact ? requested : 0);
    } catch (CompactedException _) {
      throw ApiException.expired("The resourceVersion for the provided list is too old.");
    }
  }

  private Store.Snapshot continued(ContinueToken token) {
    try {
      return shelf
          .store()
          .list(
              prefix(),
              prefix() + token.after(),
              ResourceVersions.requireReached(token.revision(), shelf.store()));
    } catch (CompactedException _) {
      Status status =
          ApiException.expired(
                  "The provided continue parameter is too old to display a consistent list result. Start a new list, or use the continue token in this response to get the rest as it is now.")
              .status();
      throw new ApiException(
          status.editMetadata(
              metadata -> metadata.withContinue(new ContinueToken(0, token.after()).text())));
    }
  }

  private Reply.Many page(Store.Snapshot snapshot, Filter<T> filter, long limit) {
    List<Entry> entries =
        filter.selectsEverything()
            ? snapshot.entries()
            : snapshot.entries().stream().filter(filter.topic()::covers).toList();
    List<Item> items = new ArrayList<>();
    int next = 0;
    while (next < entries.size() && items.size() < limit) {
      int end = (int) Math.min(entries.size(), next + Math.min(STRIDE, limit - items.size()));
      shelf.items(entries.subList(next, end)).stream().filter(filter::matches).forEach(items::add);
      next = end;
    }
    ListMeta metadata = ListMeta.EMPTY.withResourceVersion(Long.toString(snapshot.revision()));
    if (next < entries.size()) {
      String last = entries.get(next - 1).key().substring(prefix().length());
      metadata = metadata.withContinue(new ContinueToken(snapshot.revision(), last).text());
      if (filter.selectsEverything()) {
        metadata = metadata.withRemainingItemCount((long) entries.size() - next);
      }
    }
    return new Reply.Many(shelf.kind(), items, metadata);
  }

  private String prefix() {
    return shelf.prefix(request.key().namespace());
  }
}
