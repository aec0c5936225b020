package kemudi.app.dashboard;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.object.AnyResource;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// What the nodes use. A node that is slow to say must not hold up the first page, so that shows
/// the reading before, while it is recent.
final class Loads {
  private static final ResourceType<AnyResource> METRICS =
      ResourceType.dynamic("metrics.k8s.io", "v1beta1", "NodeMetrics", "nodes", false);
  private static final Duration PATIENCE = Duration.ofMillis(250);
  private static final Duration RECENT = Duration.ofMinutes(1);

  private record Reading(Instant at, Map<String, JsonObject> usage) {}

  private final InstantSource clock;
  private volatile Reading last = new Reading(Instant.EPOCH, Map.of());

  Loads(InstantSource clock) {
    this.clock = clock;
  }

  /// Begins to measure. The result is each node's `cpu` and `memory`, if the user may see them.
  Supplier<Map<String, JsonObject>> measure(Client client) {
    if (!new Glance(client)
        .may(
            ResourceAttributes.EMPTY
                .withVerb("list")
                .withGroup(METRICS.group())
                .withResource(METRICS.resource()))) {
      return Map::of;
    }
    Thread reader = Thread.startVirtualThread(() -> read(client));
    return () -> {
      try {
        var _ = reader.join(PATIENCE);
      } catch (InterruptedException e) {
        throw new Stopped(e);
      }
      Reading latest = last;
      return latest.at().plus(RECENT).isAfter(clock.instant()) ? latest.usage() : Map.of();
    };
  }

  private void read(Client client) {
    try {
      Map<String, JsonObject> usage =
          client.list(METRICS, Query.ALL).items().stream()
              .collect(Collectors.toMap(Resource::name, each -> each.json().object("usage")));
      last = new Reading(clock.instant(), usage);
    } catch (ApiException | Stopped _) {
      // The page shows a node without its load, and doctor says what is wrong with it.
    }
  }
}
