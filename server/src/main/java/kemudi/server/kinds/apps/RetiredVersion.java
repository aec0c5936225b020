package kemudi.server.kinds.apps;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.client.Verb;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.Conversion;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// A workload under a version that Kubernetes has removed, so that the manifests in old tutorials
/// still work. It is the `apps/v1` object under another `apiVersion`, with the one convenience that
/// those manifests rely on: a selector taken from the template's labels.
///
/// It is listed and watched only by name and is in no category, so nothing sees an object twice.
record RetiredVersion<T extends Resource<T>>(ResourceType<T> type, KindRules<T> modern)
    implements KindRules<T>, Conversion {
  static <T extends Resource<T>> RetiredVersion<T> of(
      String group, String version, KindRules<T> modern) {
    ResourceType<T> stored = modern.type();
    return new RetiredVersion<>(
        ResourceType.builtIn(
            group,
            version,
            stored.kind(),
            stored.resource(),
            true,
            stored.definition(),
            stored::view),
        modern);
  }

  @Override
  public Traits traits() {
    return Traits.USUAL
        .named(modern.traits().nameRule())
        .only(Verb.CREATE, Verb.GET, Verb.UPDATE, Verb.PATCH, Verb.DELETE)
        .with(Trait.GENERATION, Trait.HIDDEN);
  }

  /// These fields of the old versions were the server's own, and appear in exported manifests.
  @Override
  public JsonObject normalize(JsonObject body, Consumer<String> unknownFields) {
    return modern.normalize(
        body,
        path -> {
          if (!path.equals("spec.rollbackTo") && !path.equals("spec.templateGeneration")) {
            unknownFields.accept(path);
          }
        });
  }

  @Override
  public T withDefaults(T object) {
    boolean derives = selector(object) == null && !templateLabels(object).isEmpty();
    return modern.withDefaults(derives ? withSelector(object, derivedSelector(object)) : object);
  }

  @Override
  public T prepareCreate(T object, WriteContext context) {
    return modern.prepareCreate(object, context);
  }

  /// A selector cannot change, so one that merely followed the labels stays as it was.
  @Override
  public T prepareUpdate(T object, T old, WriteContext context) {
    boolean follows = derivedSelector(object).equals(selector(object));
    return modern.prepareUpdate(
        follows ? withSelector(object, selector(old)) : object, old, context);
  }

  @Override
  public void validate(T object, FieldErrors errors) {
    modern.validate(object, errors);
  }

  @Override
  public void validateUpdate(T object, T old, FieldErrors errors) {
    modern.validateUpdate(object, old, errors);
  }

  @Override
  public List<String> warnings(T object) {
    String advice =
        "%s %s was removed from Kubernetes, so it is stored as %3$s. The modern form is apiVersion: %3$s with spec.selector: %4$s"
            .formatted(
                type.apiVersion(), type.kind(), modern.type().apiVersion(), selector(object));
    return Stream.concat(Stream.of(advice), modern.warnings(object).stream()).toList();
  }

  @Override
  public boolean isNewGeneration(T object, T old) {
    return modern.isNewGeneration(object, old);
  }

  @Override
  public Optional<ResourceType<?>> successor() {
    return Optional.of(modern.type());
  }

  @Override
  public List<Subresource<T>> subresources() {
    return modern.subresources();
  }

  @Override
  public List<Column<T>> columns() {
    return modern.columns();
  }

  @Override
  public Optional<Conversion> conversion() {
    return Optional.of(this);
  }

  @Override
  public String groupResource() {
    return modern.type().groupResource();
  }

  @Override
  public JsonObject toStored(JsonObject served) {
    return served.with("apiVersion", modern.type().apiVersion());
  }

  @Override
  public List<JsonObject> fromStored(List<JsonObject> stored) {
    return stored.stream().map(each -> each.with("apiVersion", type.apiVersion())).toList();
  }

  private @Nullable Json selector(T object) {
    return object.json().at("spec", "selector") instanceof JsonObject selector ? selector : null;
  }

  private T withSelector(T object, @Nullable Json selector) {
    return type.view(object.json().edit("spec", spec -> spec.with("selector", selector)));
  }

  private JsonObject derivedSelector(T object) {
    return LabelSelector.EMPTY.withMatchLabels(templateLabels(object)).json();
  }

  private Map<String, String> templateLabels(T object) {
    return new PodTemplateSpec(object.json().object("spec").object("template")).metadata().labels();
  }
}
