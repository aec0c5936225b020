package kemudi.server.admission.matching;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.Versions;
import org.jspecify.annotations.Nullable;

/// Matches requests against [Criteria].
public final class RequestMatcher {
  private final Client client;
  private final Versions versions;

  public RequestMatcher(Client client, Versions versions) {
    this.client = client;
    this.versions = versions;
  }

  /// The request as it is shown to whoever has these criteria, if they take it.
  public Optional<Invocation> match(
      Criteria criteria, @Nullable JsonObject object, AdmissionRequest request) {
    return select(criteria, object, request)
        .map(
            type -> {
              boolean ownKind = request.bodyType().equals(request.type());
              ResourceType<?> kind = ownKind ? type : request.bodyType();
              Function<@Nullable JsonObject, @Nullable JsonObject> shown =
                  json -> json == null ? null : versions.convert(json, request.bodyType(), kind);
              return new Invocation(
                  request, type, kind, shown.apply(object), shown.apply(request.old()));
            });
  }

  /// The type under which the criteria take a request, if they do.
  public Optional<ResourceType<?>> select(
      Criteria criteria, @Nullable JsonObject object, AdmissionRequest request) {
    return typeFor(criteria.rules(), criteria, request)
        .filter(
            _ ->
                typeFor(criteria.excluded(), criteria, request).isEmpty()
                    && (criteria.objects().selectsEverything()
                        || selects(criteria.objects(), object)
                        || selects(criteria.objects(), request.old()))
                    && (criteria.namespaces().selectsEverything()
                        || selectsNamespace(criteria.namespaces(), object, request)));
  }

  /// An object that was shown as an invocation's kind, in the version of the request.
  public JsonObject restore(JsonObject object, Invocation invocation) {
    return versions.convert(object, invocation.kind(), invocation.request().bodyType());
  }

  /// The namespace that a request is in, if it is in one.
  public Optional<Namespace> namespaceOf(AdmissionRequest request) {
    String name = request.key().namespace();
    return name.isEmpty()
        ? Optional.empty()
        : Optional.of(client.get(Namespace.TYPE, ObjectKey.cluster(name)));
  }

  private Optional<ResourceType<?>> typeFor(
      List<Criteria.Rule> rules, Criteria criteria, AdmissionRequest request) {
    List<Criteria.Rule> concerned = rules.stream().filter(rule -> rule.concerns(request)).toList();
    if (concerned.stream().anyMatch(rule -> rule.serves(request.type()))) {
      return Optional.of(request.type());
    }
    if (concerned.isEmpty() || !criteria.equivalents()) {
      return Optional.empty();
    }
    List<ResourceType<?>> others = versions.equivalents(request.type());
    return concerned.stream().flatMap(rule -> others.stream().filter(rule::serves)).findFirst();
  }

  /// A namespace is judged by its own labels, and other objects outside namespaces always pass.
  private boolean selectsNamespace(
      Selector selector, @Nullable JsonObject object, AdmissionRequest request) {
    if (request.type().equals(Namespace.TYPE)) {
      return selects(
          selector, object != null && request.subresource().isEmpty() ? object : request.old());
    }
    return namespaceOf(request).map(namespace -> selector.matches(namespace.labels())).orElse(true);
  }

  private static boolean selects(Selector selector, @Nullable JsonObject object) {
    return object != null
        && object.has("metadata")
        && selector.matches(new ObjectMeta(object.object("metadata")).labels());
  }
}
