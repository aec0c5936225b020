package kemudi.model.object;

import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.json.JsonString;
import kemudi.model.view.View;

/// A whole API object.
public interface Resource<T extends Resource<T>> extends View {
  ResourceType<T> resourceType();

  default ObjectMeta metadata() {
    return new ObjectMeta(json().object("metadata"));
  }

  default T withMetadata(ObjectMeta metadata) {
    return resourceType().view(json().with("metadata", metadata.json()));
  }

  default T editMetadata(UnaryOperator<ObjectMeta> change) {
    return withMetadata(change.apply(metadata()));
  }

  default String name() {
    return metadata().name();
  }

  default String namespace() {
    return metadata().namespace();
  }

  default ObjectKey key() {
    ObjectMeta metadata = metadata();
    return new ObjectKey(metadata.namespace(), metadata.name());
  }

  default String uid() {
    return metadata().uid();
  }

  default String resourceVersion() {
    return metadata().resourceVersion();
  }

  default Map<String, String> labels() {
    return metadata().labels();
  }

  default Map<String, String> annotations() {
    return metadata().annotations();
  }

  /// Whether its deletion has begun.
  default boolean isDeleting() {
    return json().object("metadata").get("deletionTimestamp") instanceof JsonString;
  }

  /// The one owner that manages this object, if any does.
  default Optional<OwnerReference> controller() {
    return metadata().ownerReferences().stream()
        .filter(owner -> owner.controllerOr(false))
        .findFirst();
  }

  /// The key of its controller, if that is of this type.
  default Optional<ObjectKey> controllerKey(ResourceType<?> type) {
    return controller()
        .filter(
            owner ->
                owner.kind().equals(type.kind()) && owner.apiVersion().equals(type.apiVersion()))
        .map(owner -> new ObjectKey(type.namespaced() ? namespace() : "", owner.name()));
  }

  default boolean isControlledBy(Resource<?> owner) {
    return controller().filter(reference -> reference.uid().equals(owner.uid())).isPresent();
  }

  /// The reference that the objects managed by this one carry.
  default OwnerReference asController() {
    return OwnerReference.EMPTY
        .withApiVersion(resourceType().apiVersion())
        .withKind(resourceType().kind())
        .withName(name())
        .withUid(uid())
        .withController(true)
        .withBlockOwnerDeletion(true);
  }

  /// How an Event or an endpoint points at this object.
  default ObjectReference reference() {
    return ObjectReference.EMPTY
        .withApiVersion(resourceType().apiVersion())
        .withKind(resourceType().kind())
        .withNamespace(namespace())
        .withName(name())
        .withUid(uid());
  }

  /// Those of one second are in the order of their names.
  static <T extends Resource<T>> Comparator<T> newestFirst() {
    Comparator<T> byAge =
        Comparator.comparing(each -> each.metadata().creationTimestampOr(Instant.EPOCH));
    return byAge.reversed().thenComparing(Resource::name);
  }
}
