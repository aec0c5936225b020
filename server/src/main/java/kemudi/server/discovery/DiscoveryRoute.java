package kemudi.server.discovery;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.model.api.apidiscovery.APIGroupDiscovery;
import kemudi.model.api.apidiscovery.APIGroupDiscoveryList;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.meta.ListMeta;
import kemudi.model.client.Client;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.api.Kinds;
import kemudi.server.auth.User;
import kemudi.server.http.MediaType;
import kemudi.server.http.Replies;
import kemudi.server.http.Route;
import kemudi.server.http.Target;
import kemudi.server.rules.Trait;

/// Answers `/api`, `/apis` and the documents of each group and version below them.
public final class DiscoveryRoute implements Route {
  private static final String AGGREGATED =
      "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

  private final Kinds kinds;
  private final Client client;
  private final Supplier<List<APIGroupDiscovery>> servedElsewhere;
  private final Supplier<String> serverAddress;

  public DiscoveryRoute(
      Kinds kinds,
      Supplier<List<APIGroupDiscovery>> servedElsewhere,
      Supplier<String> serverAddress,
      Client client) {
    this.client = client;
    this.servedElsewhere = servedElsewhere;
    this.kinds = kinds;
    this.serverAddress = serverAddress;
  }

  @Override
  public boolean answer(Exchange exchange, Target target, User user) {
    List<String> path = target.segments();
    if (target.call().isPresent()
        || path.isEmpty()
        || !Set.of("api", "apis").contains(path.getFirst())) {
      return false;
    }
    boolean core = path.getFirst().equals("api");
    boolean withHidden = path.size() == 3 || seesHiddenKinds(exchange);
    List<APIGroupDiscovery> local =
        Catalog.of(
            kinds.all().stream()
                .filter(
                    kind ->
                        kind.type().group().isEmpty() == core
                            && (withHidden || !kind.traits().has(Trait.HIDDEN)))
                .toList());
    List<APIGroupDiscovery> groups = core ? local : Catalog.joined(local, servedElsewhere.get());
    if (path.size() == 1 && wantsAggregated(exchange)) {
      Replies.json(
          exchange,
          200,
          AGGREGATED,
          APIGroupDiscoveryList.EMPTY
              .withKind("APIGroupDiscoveryList")
              .withApiVersion("apidiscovery.k8s.io/v2")
              .withMetadata(ListMeta.EMPTY)
              .withItems(groups)
              .json());
      return true;
    }
    Optional<JsonObject> document =
        plain(
            core
                ? Stream.concat(Stream.of(""), path.stream().skip(1)).toList()
                : path.subList(1, path.size()),
            groups);
    document.ifPresent(json -> Replies.json(exchange, 200, json));
    return document.isPresent();
  }

  /// Takes a path of nothing, a group, or a group and a version.
  private Optional<JsonObject> plain(List<String> path, List<APIGroupDiscovery> groups) {
    if (path.isEmpty()) {
      return Optional.of(PlainDiscovery.groups(groups));
    }
    String name = path.getFirst();
    Optional<APIGroupDiscovery> group =
        groups.stream().filter(each -> each.metadata().name().equals(name)).findFirst();
    if (path.size() == 1) {
      return name.isEmpty()
          ? Optional.of(PlainDiscovery.coreVersions(serverAddress.get()))
          : group.map(PlainDiscovery::group);
    }
    return group.stream()
        .flatMap(each -> each.versions().stream())
        .filter(version -> version.version().equals(path.get(1)))
        .findFirst()
        .map(version -> PlainDiscovery.resources(name, version));
  }

  /// kubectl must find an old group to apply an old manifest. A chart that found it would take the
  /// cluster for an old one, so no other client is shown it.
  private boolean seesHiddenKinds(Exchange exchange) {
    return Settings.of(client.find(ConfigMap.TYPE, Settings.KEY))
        .get(Setting.EXTRA_GROUPS)
        .includes(exchange.header("User-Agent"));
  }

  private static boolean wantsAggregated(Exchange exchange) {
    MediaType aggregated = MediaType.parse(AGGREGATED);
    return MediaType.accepted(exchange).stream()
        .anyMatch(
            type ->
                type.allowsJson()
                    && type.parameters()
                        .entrySet()
                        .containsAll(aggregated.parameters().entrySet()));
  }
}
