package kemudi.model.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.object.ObjectKey;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InformerTest {
  /// Answers each list and each read of a watch with the next thing that the test gave it.
  private static final class ScriptedClient implements Client {
    final BlockingQueue<Object> script = new LinkedBlockingQueue<>();
    final List<String> watchedFrom = new CopyOnWriteArrayList<>();

    private Object take() {
      try {
        Object next = script.take();
        if (next instanceof RuntimeException failure) {
          throw failure;
        }
        return next;
      } catch (InterruptedException e) {
        throw new Stopped(e);
      }
    }

    @Override
    public JsonObject send(Call call) {
      return (JsonObject) take();
    }

    @Override
    public Watch watch(Call call) {
      watchedFrom.add(call.parameters().get("resourceVersion"));
      return new Watch() {
        @Override
        public WatchEvent next() {
          return (WatchEvent) take();
        }

        @Override
        public void close() {}
      };
    }
  }

  private final ScriptedClient client = new ScriptedClient();

  @AutoClose
  private final Informer<ConfigMap> informer = new Informer<>(client, ConfigMap.TYPE, Query.ALL);

  private final List<String> heard = new CopyOnWriteArrayList<>();

  private static ConfigMap map(String name, String uid, int version) {
    return ConfigMap.TYPE
        .named(new ObjectKey("n", name))
        .editMetadata(metadata -> metadata.withUid(uid).withResourceVersion("" + version));
  }

  private static JsonObject list(int version, ConfigMap... items) {
    return JsonObject.of("metadata", JsonObject.of("resourceVersion", "" + version))
        .with("items", JsonArray.from(List.of(items), ConfigMap::json));
  }

  private void play(Object... script) {
    informer.onEvent(
        (before, after) ->
            heard.add(
                (before == null ? "" : before.uid()) + ">" + (after == null ? "" : after.uid())));
    client.script.addAll(List.of(script));
    informer.start();
  }

  @Test
  void aBrokenWatchResumesWhereItWas() {
    play(
        ApiException.unavailable("away", null),
        list(5, map("a", "a1", 2)),
        new WatchEvent(WatchEvent.Type.BOOKMARK, map("", "", 7).json()),
        ApiException.unavailable("away", null),
        new WatchEvent(WatchEvent.Type.MODIFIED, map("a", "a1", 8).json()));
    informer.awaitSeen(map("a", "a1", 8));
    assertThat(heard).containsExactly(">a1", "a1>a1");
    assertThat(client.watchedFrom).containsExactly("5", "7");
  }

  @Test
  void aNewListReportsWhatWasMissed() {
    Index<String, ConfigMap> byUid = informer.index("uid", object -> List.of(object.uid()));
    play(
        list(5, map("same", "s", 1), map("gone", "g", 2), map("again", "old", 3)),
        ApiException.expired("too old"),
        list(9, map("same", "s", 1), map("again", "new", 8)));
    await().until(() -> client.watchedFrom.contains("9"));
    assertThat(heard).containsExactly(">s", ">g", ">old", "g>", "old>", ">new");
    assertThat(byUid.get("old")).isEmpty();
    assertThat(byUid.get("new")).containsExactly(map("again", "new", 8));
    assertThat(informer.list("n")).hasSize(2);
  }

  @Test
  void anUnforeseenFailureDoesNotEndTheWatch() {
    play(list(5), new IllegalStateException("a bug"), list(9, map("a", "a1", 8)));
    await().until(() -> heard.contains(">a1"));
  }

  @Test
  void anObjectThatAnIndexCannotReadSpoilsNothingElse() {
    Index<Integer, ConfigMap> byNumber =
        informer.index("number", object -> List.of(Integer.parseInt(object.uid())));
    play(list(5, map("a", "word", 2), map("b", "7", 3)));
    await().until(informer::isSynced);
    assertThat(heard).containsExactly(">word", ">7");
    assertThat(byNumber.count(7)).isEqualTo(1);
  }

  /// Otherwise two informers whose handlers read each other would wait for ever.
  @Test
  void readingDoesNotWaitForAHandler() {
    Semaphore handler = new Semaphore(0);
    play(list(5));
    informer.onChange(_ -> handler.acquireUninterruptibly());
    client.script.add(new WatchEvent(WatchEvent.Type.ADDED, map("a", "a1", 6).json()));
    try {
      await().until(handler::hasQueuedThreads);
      await().until(() -> informer.list("n").size() == 1);
    } finally {
      handler.release();
    }
  }
}
