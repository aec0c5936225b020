package kemudi.server.api;

import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The way in that an update takes: the object's own URL, a part such as `status`, or `scale`.
///
/// @param <T> the stored kind
/// @param <B> the kind that is read and written here
interface Door<T extends Resource<T>, B extends Resource<B>> {
  KindRules<B> body();

  /// The object as this door shows it.
  B show(T object);

  /// The object to store, given what was sent.
  T merge(B sent, T old, WriteContext context);

  void validate(T object, T old, FieldErrors errors);

  /// Whether a writer here can own fields under this top-level key.
  boolean owns(String key);

  static boolean hasStatus(KindRules<?> kind) {
    return kind.subresources().stream()
        .anyMatch(subresource -> subresource.name().equals("status"));
  }

  /// The object's own URL.
  record Main<T extends Resource<T>>(KindRules<T> body) implements Door<T, T> {
    @Override
    public T show(T object) {
      return object;
    }

    @Override
    public T merge(T sent, T old, WriteContext context) {
      T object =
          hasStatus(body)
              ? body.type().view(sent.json().with("status", old.json().get("status")))
              : sent;
      return body.prepareUpdate(object, old, context);
    }

    @Override
    public void validate(T object, T old, FieldErrors errors) {
      body.validate(object, errors);
      body.validateUpdate(object, old, errors);
    }

    @Override
    public boolean owns(String key) {
      return !key.equals("status") || !hasStatus(body);
    }
  }

  /// A subresource that writes some of the object.
  record Part<T extends Resource<T>>(KindRules<T> body, Subresource.Part<T> part)
      implements Door<T, T> {
    @Override
    public T show(T object) {
      return object;
    }

    @Override
    public T merge(T sent, T old, WriteContext context) {
      JsonObject object = old.json();
      for (String key : part.writable()) {
        object = object.with(key, sent.json().get(key));
      }
      T merged = part.merge().merge(body.type().view(object), old, context);
      return merged.editMetadata(
          metadata -> metadata.withManagedFields(sent.metadata().managedFields()));
    }

    @Override
    public void validate(T object, T old, FieldErrors errors) {
      part.check().validate(object, old, errors);
    }

    @Override
    public boolean owns(String key) {
      return part.writable().contains(key);
    }
  }

  /// The `scale` subresource.
  record Scaling<T extends Resource<T>>(Main<T> main, Subresource.Scaling<T> scaling)
      implements Door<T, Scale> {
    @Override
    public KindRules<Scale> body() {
      return new Bodies.Plain<>(Scale.TYPE);
    }

    @Override
    public Scale show(T object) {
      ObjectMeta metadata =
          ObjectMeta.EMPTY
              .withName(object.name())
              .withNamespace(object.namespace())
              .withUid(object.uid())
              .withResourceVersion(object.resourceVersion())
              .withCreationTimestamp(object.metadata().creationTimestamp());
      return Bodies.normalized(body(), scaling.read().apply(object).withMetadata(metadata));
    }

    /// What the configuration of a Scale says, as a configuration of the object.
    JsonObject restate(Json config) {
      T silent = main.body().type().empty();
      return config.at("spec", "replicas") instanceof JsonNumber replicas
          ? scaling.withReplicas().apply(silent, (int) replicas.longValue()).json()
          : silent.json();
    }

    @Override
    public T merge(Scale sent, T old, WriteContext context) {
      int replicas = (int) sent.spec().json().integer("replicas");
      FieldErrors errors = new FieldErrors();
      errors.at("spec", "replicas").requireNonNegative(replicas);
      errors.throwIfAny(Scale.TYPE, sent.name());
      return main.merge(scaling.withReplicas().apply(old, replicas), old, context);
    }

    @Override
    public void validate(T object, T old, FieldErrors errors) {
      main.validate(object, old, errors);
    }

    @Override
    public boolean owns(String key) {
      return main.owns(key);
    }
  }
}
