package kemudi.server.admission;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.WriteContext;
import org.jspecify.annotations.Nullable;

/// What admission knows of a write besides its object.
///
/// @param type the resource in the URL
/// @param bodyType the kind of the object, which differs from `type` for a Scale or a Binding
/// @param key its name is "" while a name is still to be generated
/// @param generateName what refusals call the object until then
/// @param old the stored object, for an update or delete
/// @param options the request's `CreateOptions`, `UpdateOptions` or `DeleteOptions`
/// @param conform normalizes and defaults an object of `bodyType`, as is due after each change
/// @param afterAttempt takes what to do once this attempt to store an object has ended, either way
public record AdmissionRequest(
    Operation operation,
    ResourceType<?> type,
    String subresource,
    ResourceType<?> bodyType,
    ObjectKey key,
    String generateName,
    @Nullable JsonObject old,
    JsonObject options,
    UnaryOperator<JsonObject> conform,
    WriteContext context,
    Consumer<Runnable> afterAttempt) {

  /// What is being done, as webhooks spell it.
  public enum Operation {
    CREATE,
    UPDATE,
    DELETE,
    CONNECT
  }

  /// Whether this is that operation on an object of that type itself, not on a subresource.
  public boolean is(Operation wanted, ResourceType<?> wantedType) {
    return operation == wanted && subresource.isEmpty() && type.equals(wantedType);
  }

  /// The same request, for an object with this metadata.
  public AdmissionRequest about(Resource<?> object) {
    return new AdmissionRequest(
        operation,
        type,
        subresource,
        bodyType,
        object.key(),
        object.metadata().generateName(),
        old,
        options,
        conform,
        context,
        afterAttempt);
  }

  /// Upstream's 403 for this request.
  public ApiException forbidden(String why) {
    return ApiException.forbidden(type, key.name().isEmpty() ? generateName : key.name(), why);
  }
}
