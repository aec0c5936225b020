package kemudi.server.auth.rbac;

import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import kemudi.model.api.core.Namespace;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Normalizer;
import kemudi.server.store.Commit;
import kemudi.server.store.Store;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Puts back whatever the default roles and bindings lack. What someone has added to one stays, and
/// one that is annotated `rbac.authorization.kubernetes.io/autoupdate: "false"` is left alone.
public final class DefaultRoles {
  private static final Logger LOG = LoggerFactory.getLogger(DefaultRoles.class);

  private DefaultRoles() {}

  /// Writes side by side, so that the writes share commits, and returns when all are done. A
  /// refusal is only logged: a server with a full disk must still start.
  public static void ensure(Client client) {
    ObjectKey home = ObjectKey.cluster("kube-system"); // of the default Roles
    if (client.find(Namespace.TYPE, home).isEmpty()) {
      client.createIfAbsent(Namespace.TYPE.named(home));
    }
    try (ExecutorService writers = Executors.newVirtualThreadPerTaskExecutor()) {
      DefaultPolicy.read()
          .objects()
          .forEach(wanted -> writers.execute(() -> ensure(client, wanted)));
    }
  }

  /// Puts them straight into an empty store. For a test's cluster, whose start would otherwise
  /// spend a third of its time on admitting them. They lack only `managedFields`.
  public static void seed(Store store, Instant now) {
    for (JsonObject wanted : DefaultPolicy.read().objects()) {
      ResourceType<?> type = DefaultPolicy.type(wanted.string("kind"));
      Resource<?> object =
          type.view(wanted)
              .editMetadata(
                  metadata ->
                      metadata.withUid(UUID.randomUUID().toString()).withCreationTimestamp(now));
      String key = type.groupResource() + "/" + object.key();
      store.commit(
          Commit.put(
              key,
              0,
              Normalizer.normalize(object.json(), BuiltInSchemas.named(type.definition()))));
    }
  }

  private static void ensure(Client client, JsonObject wanted) {
    try {
      ensure(client, DefaultPolicy.type(wanted.string("kind")), wanted);
    } catch (ApiException e) {
      LOG.warn(
          "cannot restore {} {}: {}",
          wanted.string("kind"),
          wanted.object("metadata").string("name"),
          e.getMessage());
    }
  }

  private static <T extends Resource<T>> void ensure(
      Client client, ResourceType<T> type, JsonObject json) {
    T wanted = type.view(json);
    T stored = client.find(type, wanted.key()).orElse(null);
    if (stored == null) {
      client.createIfAbsent(wanted);
    } else if (!"false".equals(stored.annotations().get(DefaultPolicy.AUTO_UPDATE))) {
      T whole = type.view(completed(stored.json(), json));
      if (!stored
          .json()
          .object("roleRef")
          .equals(json.object("roleRef"))) { // which no update can change
        client.delete(stored);
        client.createIfAbsent(wanted);
      } else if (!whole.equals(stored)) {
        client.update(whole);
      }
    }
  }

  private static JsonObject completed(JsonObject stored, JsonObject wanted) {
    JsonObject whole =
        stored.edit("metadata", metadata -> union(metadata, wanted.object("metadata")));
    if (wanted.has("aggregationRule")) {
      return whole.edit(
          "aggregationRule",
          rule -> union(rule, wanted.object("aggregationRule"), "clusterRoleSelectors"));
    }
    return union(union(whole.without("aggregationRule"), wanted, "rules"), wanted, "subjects");
  }

  /// Adds the keys that are missing, at any depth.
  private static JsonObject union(JsonObject stored, JsonObject wanted) {
    JsonObject whole = stored;
    for (String key : wanted.keys()) {
      if (wanted.get(key) instanceof JsonObject inner) {
        whole = whole.edit(key, present -> union(present, inner));
      } else if (!whole.has(key)) {
        whole = whole.with(key, wanted.get(key));
      }
    }
    return whole;
  }

  /// Adds the items that one list is missing.
  private static JsonObject union(JsonObject stored, JsonObject wanted, String list) {
    JsonObject whole = stored;
    for (Json item : wanted.array(list)) {
      if (!whole.array(list).items().contains(item)) {
        whole = whole.with(list, whole.array(list).plus(item));
      }
    }
    return whole;
  }
}
