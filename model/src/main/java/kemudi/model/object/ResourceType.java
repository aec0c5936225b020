package kemudi.model.object;

import java.util.function.BiFunction;
import java.util.function.Function;
import kemudi.model.json.JsonObject;
import org.jspecify.annotations.Nullable;

/// A kind at one version, with the resource under which it is served and the view that reads it.
/// Two types are equal if they have the same address and kind, whatever their views.
public final class ResourceType<T extends Resource<T>> {
  private final String group;
  private final String version;
  private final String apiVersion;
  private final String kind;
  private final String resource;
  private final boolean namespaced;
  private final String definition;
  private final BiFunction<ResourceType<T>, JsonObject, T> view;

  private ResourceType(
      String group,
      String version,
      String kind,
      String resource,
      boolean namespaced,
      String definition,
      BiFunction<ResourceType<T>, JsonObject, T> view) {
    this.group = group;
    this.version = version;
    this.apiVersion = group.isEmpty() ? version : group + "/" + version;
    this.kind = kind;
    this.resource = resource;
    this.namespaced = namespaced;
    this.definition = definition;
    this.view = view;
  }

  /// For the generated views, each of which has its `TYPE`.
  public static <T extends Resource<T>> ResourceType<T> builtIn(
      String group,
      String version,
      String kind,
      String resource,
      boolean namespaced,
      String definition,
      Function<JsonObject, T> view) {
    return new ResourceType<>(
        group, version, kind, resource, namespaced, definition, (_, json) -> view.apply(json));
  }

  /// A type that is known only at run time, from discovery or a CustomResourceDefinition.
  public static ResourceType<AnyResource> dynamic(
      String group, String version, String kind, String resource, boolean namespaced) {
    return new ResourceType<>(group, version, kind, resource, namespaced, "", AnyResource::new);
  }

  /// The API group; "" for the core group.
  public String group() {
    return group;
  }

  public String version() {
    return version;
  }

  public String apiVersion() {
    return apiVersion;
  }

  public String kind() {
    return kind;
  }

  /// The plural in URLs, such as `pods`; "" for a kind that is only the body of a subresource.
  public String resource() {
    return resource;
  }

  /// The resource with its group, such as `deployments.apps`, as messages name it.
  public String groupResource() {
    return group.isEmpty() ? resource : resource + "." + group;
  }

  public boolean namespaced() {
    return namespaced;
  }

  /// The OpenAPI name of a built-in kind's schema; "" for a dynamic type.
  public String definition() {
    return definition;
  }

  public T view(JsonObject json) {
    return view.apply(this, json);
  }

  /// An object with nothing but its `apiVersion` and `kind`.
  public T empty() {
    return view(JsonObject.of("apiVersion", apiVersion).with("kind", kind));
  }

  /// An object with nothing but its type and name.
  public T named(ObjectKey key) {
    return empty()
        .editMetadata(metadata -> metadata.withNamespace(key.namespace()).withName(key.name()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResourceType<?> that
        && apiVersion.equals(that.apiVersion)
        && kind.equals(that.kind)
        && resource.equals(that.resource);
  }

  @Override
  public int hashCode() {
    return 31 * apiVersion.hashCode() + kind.hashCode();
  }

  @Override
  public String toString() {
    return apiVersion + " " + kind;
  }
}
