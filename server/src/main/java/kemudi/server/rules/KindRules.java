package kemudi.server.rules;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Normalizer;
import kemudi.model.schema.Schema;
import kemudi.server.auth.User;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// What is peculiar to one kind at one version. Every hook but [#type] has a default.
///
/// A create runs: [#normalize], [#withDefaults], mutating admission, system metadata and a cleared
/// status, [#prepareCreate], the metadata checks, [#validate], [#validateCreate], validating
/// admission, commit. An update runs the same with the old status kept, [#prepareUpdate] and
/// [#validateUpdate]. A write that loses a race runs again, so no hook may have a side effect.
public interface KindRules<T extends Resource<T>> {
  ResourceType<T> type();

  default Traits traits() {
    return Traits.USUAL;
  }

  default Schema.Struct schema() {
    return BuiltInSchemas.named(type().definition());
  }

  /// The `openAPIV3Schema` to publish for a custom kind, as its definition gives it.
  default Optional<JsonObject> openApiSchema() {
    return Optional.empty();
  }

  /// What to warn of on every request, if this version is deprecated.
  default Optional<String> deprecation() {
    return Optional.empty();
  }

  /// Brings a body into its stored form, and reports the path of each field that it drops.
  default JsonObject normalize(JsonObject body, Consumer<String> unknownFields) {
    return Normalizer.normalize(body, schema(), unknownFields);
  }

  /// Fills in defaults. It sees objects that are not valid yet, and must be idempotent. Whoever
  /// creates or updates an object comes to own what this fills in.
  default T withDefaults(T object) {
    return object;
  }

  /// Sets what the server decides for a new object, such as its first status or its addresses.
  default T prepareCreate(T object, WriteContext context) {
    return object;
  }

  /// Carries over from the old object what an update may leave out.
  default T prepareUpdate(T object, T old, WriteContext context) {
    return object;
  }

  /// Checks all but the common metadata, on create and on update.
  default void validate(T object, FieldErrors errors) {}

  default void validateCreate(T object, FieldErrors errors) {}

  default void validateUpdate(T object, T old, FieldErrors errors) {}

  /// What to tell the writer of a valid object, as `Warning` headers.
  default List<String> warnings(T object) {
    return List.of();
  }

  /// Whether an update raises `generation`, for a kind that has [Trait#GENERATION].
  default boolean isNewGeneration(T object, T old) {
    return !object
        .json()
        .without("metadata")
        .without("status")
        .equals(old.json().without("metadata").without("status"));
  }

  /// The scarce things that an object holds, such as `node-port/30080`. They are taken and released
  /// in the object's own commit, so none is ever held twice or leaked. [WriteContext#isClaimed]
  /// says which are taken.
  default Set<String> claims(T object) {
    return Set.of();
  }

  /// The seconds that a deletion grants, for a kind that is deleted gracefully.
  default OptionalLong gracePeriod(T object, @Nullable Long requested) {
    return OptionalLong.empty();
  }

  /// Marks an object whose deletion begins, before its finalizers are counted.
  default T beginDeletion(T object, WriteContext context) {
    return object;
  }

  /// Whether something besides `metadata.finalizers` keeps a deleted object in being.
  default boolean holdsDeletion(T object) {
    return false;
  }

  default List<Subresource<T>> subresources() {
    return List.of();
  }

  /// The columns of `kubectl get`.
  default List<Column<T>> columns() {
    return List.of(Column.objectName(), Column.createdAt());
  }

  /// The fields that a selector may name, besides `metadata.name` and `metadata.namespace`.
  default Map<String, Function<T, String>> selectableFields() {
    return Map.of();
  }

  /// For a version that Kubernetes has removed, the one that took its place, which differs in
  /// `apiVersion` alone. Roles, webhooks and policies are written for a cluster that has only the
  /// successor, so they are asked about that.
  default Optional<ResourceType<?>> successor() {
    return Optional.empty();
  }

  /// The versions that show the same objects with other fields.
  default List<OtherVersion> otherVersions() {
    return List.of();
  }

  /// Present if these objects are stored in another form than this version serves.
  default Optional<Conversion> conversion() {
    return Optional.empty();
  }

  /// For a kind that is not stored: answers a create, as a review does. Everything up to the commit
  /// has run, but for the metadata checks.
  interface Answered<T extends Resource<T>> extends KindRules<T> {
    JsonObject answer(T object, WriteContext context);
  }

  /// For a kind that is not stored: computes what get and list return.
  interface Computed<T extends Resource<T>> extends KindRules<T> {
    /// The objects of a namespace, or of all for "", in the order of their keys.
    List<T> compute(String namespace);

    /// One object, as this user is to see it.
    default Optional<T> compute(ObjectKey key, User user) {
      return compute(key.namespace()).stream()
          .filter(object -> object.key().equals(key))
          .findFirst();
    }
  }

  /// For a kind of which anyone may list and watch, but sees only some objects.
  interface Restricted<T extends Resource<T>> extends KindRules<T> {
    boolean isVisible(T object, User user);
  }

  /// For a kind that is another view of stored objects: a write takes the usual path up to the
  /// commit, and these stand in for the store. None that writes is called in a dry run.
  interface Forwarded<T extends Resource<T>> extends KindRules<T> {
    /// The object that a write would change.
    Optional<T> current(ObjectKey key);

    /// Returns the object as it is afterwards; nothing if its name is taken or it lost a race.
    Optional<T> store(T object, @Nullable T old);

    void remove(T object);
  }
}
