package kemudi.server.admission.matching;

import kemudi.model.api.core.Namespace;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.admission.AdmissionRequest;
import org.jspecify.annotations.Nullable;

/// A request, at the version that a webhook or a policy asked for.
///
/// @param resource the type that its rule named
/// @param kind the type of the two objects
public record Invocation(
    AdmissionRequest request,
    ResourceType<?> resource,
    ResourceType<?> kind,
    @Nullable JsonObject object,
    @Nullable JsonObject old) {
  /// The `request` of an AdmissionReview, without its uid and its objects.
  public JsonObject describe() {
    String name =
        request.key().name().isEmpty() && object != null
            ? object.object("metadata").string("name")
            : request.key().name();
    JsonObject described =
        JsonObject.of("operation", request.operation().name())
            .with("kind", version(kind).with("kind", kind.kind()))
            .with("resource", version(resource).with("resource", resource.resource()))
            .with(
                "requestKind", version(request.bodyType()).with("kind", request.bodyType().kind()))
            .with(
                "requestResource",
                version(request.type()).with("resource", request.type().resource()))
            .with("userInfo", request.context().user().info().json())
            .with("dryRun", request.context().dryRun())
            .with(
                "options",
                request.operation() == AdmissionRequest.Operation.CONNECT
                    ? JsonNull.NULL
                    : request.options())
            .with("subResource", request.subresource())
            .with("requestSubResource", request.subresource())
            .with("name", name)
            .with(
                "namespace",
                request.type().equals(Namespace.TYPE) ? name : request.key().namespace());
    return described.map((_, value) -> value.equals(Json.of("")) ? null : value);
  }

  public Json objectOrNull() {
    return object == null ? JsonNull.NULL : object;
  }

  public Json oldOrNull() {
    return old == null ? JsonNull.NULL : old;
  }

  private static JsonObject version(ResourceType<?> type) {
    return JsonObject.of("group", type.group()).with("version", type.version());
  }
}
