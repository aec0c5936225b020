package kemudi.server.api;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.server.auth.User;
import org.jspecify.annotations.Nullable;

/// A [Client] in the server's own process. Trees go in and out as they are, shared with the store.
record LocalClient(Api api, User user, String agent) implements Client {
  @Override
  public JsonObject send(Call call) {
    return switch (api.handle(authorized(call))) {
      case Reply.One one -> tree(one.item(), call);
      case Reply.Many many ->
          many.envelope().with("items", JsonArray.from(many.items(), item -> tree(item, call)));
    };
  }

  @Override
  public Watch watch(Call call) {
    Watching<?> watching = api.watch(authorized(call));
    return new Watch() {
      private final Deque<Watching.Event> ready = new ArrayDeque<>();

      @Override
      public @Nullable WatchEvent next() throws InterruptedException {
        if (ready.isEmpty()) {
          ready.addAll(watching.next());
        }
        Watching.Event event = ready.poll();
        return event == null ? null : new WatchEvent(event.type(), tree(event.item(), call));
      }

      @Override
      public void close() {} // the store keeps nothing for a watcher
    };
  }

  private Request authorized(Call call) {
    api.authorize(user, Accesses.of(call));
    return new Request(call, user, agent, List.of(), _ -> {}, (_, _) -> {});
  }

  /// Those who mirror metadata here do it to hold little, and none of them reads `managedFields`.
  private static JsonObject tree(Item item, Call call) {
    return call.metadataOnly()
        ? item.metadataOnly().edit("metadata", metadata -> metadata.without("managedFields"))
        : item.tree();
  }
}
