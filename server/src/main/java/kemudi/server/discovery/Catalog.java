package kemudi.server.discovery;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.api.apidiscovery.APIGroupDiscovery;
import kemudi.model.api.apidiscovery.APIResourceDiscovery;
import kemudi.model.api.apidiscovery.APISubresourceDiscovery;
import kemudi.model.api.apidiscovery.APIVersionDiscovery;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.api.meta.GroupVersionKind;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.client.Verb;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;

/// Describes the served kinds as aggregated discovery does.
public final class Catalog {
  private static final Pattern VERSION = Pattern.compile("v(\\d{1,9})(?:(alpha|beta)(\\d{1,9}))?");

  /// Kubernetes' order of preference: stable before beta before alpha, and newer before older.
  public static final Comparator<String> PREFERRED_FIRST =
      Comparator.comparing(Catalog::rank, Arrays::compare).thenComparing(Comparator.naturalOrder());

  private Catalog() {}

  /// Groups that [GroupOrder] ranks equally stay in the order of their kinds.
  static List<APIGroupDiscovery> of(List<KindRules<?>> kinds) {
    Map<String, Map<String, List<APIResourceDiscovery>>> groups = new LinkedHashMap<>();
    for (KindRules<?> kind : kinds) {
      groups
          .computeIfAbsent(kind.type().group(), _ -> new TreeMap<>(PREFERRED_FIRST))
          .computeIfAbsent(kind.type().version(), _ -> new ArrayList<>())
          .add(resource(kind));
    }
    return groups.entrySet().stream()
        .sorted(Comparator.comparingInt(group -> GroupOrder.rank(group.getKey())))
        .map(
            group ->
                APIGroupDiscovery.EMPTY
                    .withMetadata(ObjectMeta.EMPTY.withName(group.getKey()))
                    .withVersions(
                        group.getValue().entrySet().stream().map(Catalog::version).toList()))
        .toList();
  }

  /// Adds the groups that other servers serve. Where both have a version, theirs is the one in use.
  static List<APIGroupDiscovery> joined(
      List<APIGroupDiscovery> local, List<APIGroupDiscovery> others) {
    Map<String, APIGroupDiscovery> groups = new LinkedHashMap<>();
    local.forEach(group -> groups.put(group.metadata().name(), group));
    others.forEach(group -> groups.merge(group.metadata().name(), group, Catalog::joined));
    return List.copyOf(groups.values());
  }

  private static APIGroupDiscovery joined(APIGroupDiscovery local, APIGroupDiscovery other) {
    Map<String, APIVersionDiscovery> versions = new TreeMap<>(PREFERRED_FIRST);
    local.versions().forEach(version -> versions.put(version.version(), version));
    other.versions().forEach(version -> versions.put(version.version(), version));
    return local.withVersions(List.copyOf(versions.values()));
  }

  private static APIVersionDiscovery version(
      Map.Entry<String, List<APIResourceDiscovery>> version) {
    return APIVersionDiscovery.EMPTY
        .withVersion(version.getKey())
        .withFreshness("Current")
        .withResources(
            version.getValue().stream()
                .sorted(Comparator.comparing(APIResourceDiscovery::resource))
                .toList());
  }

  private static APIResourceDiscovery resource(KindRules<?> kind) {
    ResourceType<?> type = kind.type();
    Traits traits = kind.traits();
    return APIResourceDiscovery.EMPTY
        .withResource(type.resource())
        .withResponseKind(responseKind(kind, type, type.kind()))
        .withScope(type.namespaced() ? "Namespaced" : "Cluster")
        .withSingularResource(
            traits.singular().isEmpty() ? type.kind().toLowerCase(Locale.ROOT) : traits.singular())
        .withVerbs(words(traits.verbs()))
        .withShortNames(traits.shortNames())
        .withCategories(traits.categories())
        .withSubresources(
            kind.subresources().stream()
                .map(each -> subresource(kind, each))
                .sorted(Comparator.comparing(APISubresourceDiscovery::subresource))
                .toList());
  }

  private static APISubresourceDiscovery subresource(
      KindRules<?> kind, Subresource<?> subresource) {
    ResourceType<?> owner = kind.type();
    APISubresourceDiscovery named =
        APISubresourceDiscovery.EMPTY.withSubresource(subresource.name());
    return switch (subresource) {
      case Subresource.Part<?> part ->
          named
              .withResponseKind(responseKind(kind, owner, owner.kind()))
              .withVerbs(words(part.verbs()));
      case Subresource.Scaling<?> _ ->
          named
              .withResponseKind(responseKind(kind, Scale.TYPE, "Scale"))
              .withVerbs(List.of("get", "patch", "update"));
      case Subresource.Action<?, ?> action ->
          named
              .withResponseKind(responseKind(kind, action.bodyType(), action.bodyType().kind()))
              .withVerbs(List.of("create"));
      case Subresource.Connection<?> connection ->
          named
              .withResponseKind(responseKind(kind, owner, connection.kind()))
              .withVerbs(words(connection.verbs()));
    };
  }

  /// A built-in kind leaves out the group and version under which it is listed.
  private static GroupVersionKind responseKind(
      KindRules<?> owner, ResourceType<?> type, String kind) {
    boolean implied =
        !owner.traits().has(Trait.CUSTOM) && type.apiVersion().equals(owner.type().apiVersion());
    return GroupVersionKind.EMPTY
        .withGroup(implied ? "" : type.group())
        .withVersion(implied ? "" : type.version())
        .withKind(kind);
  }

  private static List<String> words(Set<Verb> verbs) {
    return verbs.stream().map(Verb::word).sorted().toList();
  }

  private static int[] rank(String version) {
    Matcher parts = VERSION.matcher(version);
    if (!parts.matches()) {
      return new int[] {3};
    }
    int major = -Integer.parseInt(parts.group(1));
    return parts.group(2) == null
        ? new int[] {0, major}
        : new int[] {
          parts.group(2).equals("beta") ? 1 : 2, major, -Integer.parseInt(parts.group(3))
        };
  }
}
