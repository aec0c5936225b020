package kemudi.server.discovery;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.apidiscovery.APIGroupDiscovery;
import kemudi.model.api.apidiscovery.APIResourceDiscovery;
import kemudi.model.api.apidiscovery.APISubresourceDiscovery;
import kemudi.model.api.apidiscovery.APIVersionDiscovery;
import kemudi.model.api.meta.APIGroup;
import kemudi.model.api.meta.APIGroupList;
import kemudi.model.api.meta.APIResource;
import kemudi.model.api.meta.APIResourceList;
import kemudi.model.api.meta.APIVersions;
import kemudi.model.api.meta.GroupVersionForDiscovery;
import kemudi.model.api.meta.GroupVersionKind;
import kemudi.model.api.meta.ServerAddressByClientCIDR;
import kemudi.model.json.JsonObject;

/// The older discovery documents, each derived from the aggregated form.
final class PlainDiscovery {
  private PlainDiscovery() {}

  static JsonObject coreVersions(String serverAddress) {
    ServerAddressByClientCIDR everyone =
        ServerAddressByClientCIDR.EMPTY
            .withClientCIDR("0.0.0.0/0")
            .withServerAddress(serverAddress);
    return APIVersions.EMPTY
        .withKind("APIVersions")
        .addToVersions("v1")
        .addToServerAddressByClientCIDRs(everyone)
        .json();
  }

  static JsonObject groups(List<APIGroupDiscovery> groups) {
    return APIGroupList.EMPTY
        .withKind("APIGroupList")
        .withApiVersion("v1")
        .withGroups(groups.stream().map(PlainDiscovery::summary).toList())
        .json();
  }

  static JsonObject group(APIGroupDiscovery group) {
    return summary(group).withKind("APIGroup").withApiVersion("v1").json();
  }

  static JsonObject resources(String group, APIVersionDiscovery version) {
    List<APIResource> resources = new ArrayList<>();
    for (APIResourceDiscovery resource : version.resources()) {
      APIResource scoped =
          APIResource.EMPTY
              .withNamespaced(resource.scope().equals("Namespaced"))
              .withSingularName("");
      resources.add(
          scoped
              .withName(resource.resource())
              .withSingularName(resource.singularResource())
              .withKind(resource.responseKindOrEmpty().kind())
              .withVerbs(resource.verbs())
              .withShortNames(resource.shortNames())
              .withCategories(resource.categories()));
      for (APISubresourceDiscovery subresource : resource.subresources()) {
        GroupVersionKind kind = subresource.responseKindOrEmpty();
        APIResource entry =
            scoped
                .withName(resource.resource() + "/" + subresource.subresource())
                .withKind(kind.kind())
                .withVerbs(subresource.verbs());
        resources.add(
            kind.group().equals(group) && kind.version().equals(version.version())
                ? entry
                : entry.withGroup(kind.group()).withVersion(kind.version()));
      }
    }
    return APIResourceList.EMPTY
        .withKind("APIResourceList")
        .withApiVersion(group.isEmpty() ? "" : "v1")
        .withGroupVersion(groupVersion(group, version))
        .withResources(resources)
        .json();
  }

  private static APIGroup summary(APIGroupDiscovery group) {
    String name = group.metadata().name();
    List<GroupVersionForDiscovery> versions =
        group.versions().stream()
            .map(
                version ->
                    GroupVersionForDiscovery.EMPTY
                        .withGroupVersion(groupVersion(name, version))
                        .withVersion(version.version()))
            .toList();
    return APIGroup.EMPTY
        .withName(name)
        .withVersions(versions)
        .withPreferredVersion(versions.getFirst());
  }

  private static String groupVersion(String group, APIVersionDiscovery version) {
    return group.isEmpty() ? version.version() : group + "/" + version.version();
  }
}
