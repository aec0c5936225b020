package kemudi.node.registry;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import kemudi.model.api.authentication.TokenReview;
import kemudi.model.api.authorization.SubjectAccessReview;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.settings.Settings;

/// The API server as the registry sees it. A token is its user's name followed by `-token`.
final class FakeCluster implements Client {
  /// Each is `USER VERB NAMESPACE`; `admin` may do everything.
  final Set<String> grants = ConcurrentHashMap.newKeySet();

  final Set<String> namespaces = ConcurrentHashMap.newKeySet();
  final Set<String> revoked = ConcurrentHashMap.newKeySet();
  final Map<String, String> uids = new ConcurrentHashMap<>();
  final List<Pod> pods = new CopyOnWriteArrayList<>();
  volatile boolean away;
  volatile Map<String, String> settings = Map.of();

  private final Map<String, BlockingQueue<WatchEvent>> events = new ConcurrentHashMap<>();
  private final AtomicInteger revision = new AtomicInteger(1);

  void announce(WatchEvent.Type change, Resource<?> object) {
    JsonObject json =
        object
            .json()
            .edit(
                "metadata", meta -> meta.with("resourceVersion", "" + revision.incrementAndGet()));
    queue(object.resourceType()).add(new WatchEvent(change, json));
  }

  private BlockingQueue<WatchEvent> queue(ResourceType<?> type) {
    return events.computeIfAbsent(type.kind(), _ -> new LinkedBlockingQueue<>());
  }

  @Override
  public JsonObject send(Call call) {
    if (away) {
      throw ApiException.unavailable("connection refused", null);
    }
    if (call.verb() == Verb.LIST && call.type().equals(ConfigMap.TYPE)) {
      return JsonObject.of("metadata", JsonObject.of("resourceVersion", "1"))
          .with(
              "items", JsonArray.of(ConfigMap.TYPE.named(Settings.KEY).withData(settings).json()));
    }
    if (call.verb() == Verb.LIST) {
      return JsonObject.of("metadata", JsonObject.of("resourceVersion", "1"))
          .with(
              "items",
              JsonArray.from(call.type().equals(Pod.TYPE) ? pods : List.<Pod>of(), Pod::json));
    }
    return switch (call.type().kind()) {
      case "TokenReview" -> review(TokenReview.TYPE.view((JsonObject) call.body()));
      case "SubjectAccessReview" -> review(SubjectAccessReview.TYPE.view((JsonObject) call.body()));
      case "Namespace" -> {
        if (!namespaces.contains(call.key().name())) {
          throw ApiException.notFound(call.type(), call.key().name());
        }
        yield Namespace.EMPTY
            .editMetadata(
                metadata -> metadata.withUid(uids.getOrDefault(call.key().name(), "first")))
            .json();
      }
      default -> (JsonObject) call.body();
    };
  }

  private JsonObject review(TokenReview review) {
    String token = review.spec().token();
    return review
        .editStatus(
            status ->
                status
                    .withAuthenticated(token.endsWith("-token") && !revoked.contains(token))
                    .editUser(user -> user.withUsername(token.replace("-token", ""))))
        .json();
  }

  private JsonObject review(SubjectAccessReview review) {
    var what = review.spec().resourceAttributesOrEmpty();
    String user = review.spec().user();
    boolean layers =
        (what.group() + " " + what.resource() + "/" + what.subresource())
            .equals("image.openshift.io imagestreams/layers");
    boolean granted =
        user.equals("admin") || grants.contains(user + " " + what.verb() + " " + what.namespace());
    return review.editStatus(status -> status.withAllowed(layers && granted)).json();
  }

  @Override
  public Watch watch(Call call) {
    return new Watch() {
      @Override
      public WatchEvent next() throws InterruptedException {
        return queue(call.type()).take();
      }

      @Override
      public void close() {}
    };
  }
}
