package kemudi.model.client;

import java.util.function.UnaryOperator;
import kemudi.model.api.meta.ListMeta;
import kemudi.model.api.meta.Status;
import kemudi.model.api.meta.StatusCause;
import kemudi.model.api.meta.StatusDetails;
import kemudi.model.object.ResourceType;
import org.jspecify.annotations.Nullable;

/// A request that the API refused, as the `Status` that clients branch on. The factories use
/// upstream's codes, reasons and words.
public final class ApiException extends RuntimeException {
  private final Status status;

  public ApiException(Status status) {
    this(status, null);
  }

  private ApiException(Status status, @Nullable Throwable cause) {
    // A refusal is an answer, not a fault, so it pays for no stack trace.
    super(status.message(), cause, false, status.code() >= 500);
    this.status = status;
  }

  public static ApiException of(int code, String reason, String message) {
    return new ApiException(failure(code, reason, message));
  }

  public static ApiException badRequest(String message) {
    return of(400, "BadRequest", message);
  }

  public static ApiException unauthorized() {
    return of(401, "Unauthorized", "Unauthorized");
  }

  public static ApiException forbidden(ResourceType<?> type, String name, String why) {
    return of(403, "Forbidden", subject(type, name) + " is forbidden: " + why).about(type, name);
  }

  public static ApiException notFound(ResourceType<?> type, String name) {
    return of(404, "NotFound", subject(type, name) + " not found").about(type, name);
  }

  /// For a URL that names nothing that is served.
  public static ApiException noSuchPath() {
    return of(404, "NotFound", "the server could not find the requested resource")
        .withDetails(details -> details);
  }

  public static ApiException methodNotAllowed() {
    return of(
            405,
            "MethodNotAllowed",
            "the server does not allow this method on the requested resource")
        .withDetails(details -> details);
  }

  public static ApiException alreadyExists(ResourceType<?> type, String name) {
    return of(409, "AlreadyExists", subject(type, name) + " already exists").about(type, name);
  }

  public static ApiException conflict(ResourceType<?> type, String name, String why) {
    return of(
            409, "Conflict", "Operation cannot be fulfilled on " + subject(type, name) + ": " + why)
        .about(type, name);
  }

  public static ApiException expired(String message) {
    return of(410, "Expired", message);
  }

  public static ApiException tooLarge(String message) {
    return of(413, "RequestEntityTooLarge", "Request entity too large: " + message);
  }

  public static ApiException internal(String message) {
    return of(500, "InternalError", "Internal error occurred: " + message)
        .withCause(StatusCause.EMPTY.withMessage(message));
  }

  public static ApiException unavailable(String message, @Nullable Throwable cause) {
    return new ApiException(failure(503, "ServiceUnavailable", message), cause);
  }

  public ApiException withDetails(UnaryOperator<StatusDetails> change) {
    return new ApiException(status.editDetails(change), getCause());
  }

  public ApiException withCause(StatusCause cause) {
    return withDetails(details -> details.addToCauses(cause));
  }

  public Status status() {
    return status;
  }

  public int code() {
    return status.code();
  }

  public String reason() {
    return status.reason();
  }

  @Override
  public String getMessage() {
    return status.message();
  }

  public boolean isNotFound() {
    return code() == 404;
  }

  public boolean isAlreadyExists() {
    return reason().equals("AlreadyExists");
  }

  /// Whether the object changed since it was read, so that reading again may help.
  public boolean isConflict() {
    return reason().equals("Conflict");
  }

  public boolean isExpired() {
    return code() == 410;
  }

  /// Whether `details.causes` has this reason, such as `NamespaceTerminating`.
  public boolean hasCause(String reason) {
    return status.detailsOrEmpty().causes().stream()
        .anyMatch(cause -> cause.reason().equals(reason));
  }

  private ApiException about(ResourceType<?> type, String name) {
    return withDetails(
        details -> details.withGroup(type.group()).withKind(type.resource()).withName(name));
  }

  private static String subject(ResourceType<?> type, String name) {
    return name.isEmpty() ? type.groupResource() : type.groupResource() + " \"" + name + "\"";
  }

  private static Status failure(int code, String reason, String message) {
    return Status.EMPTY
        .withKind("Status")
        .withApiVersion("v1")
        .withMetadata(ListMeta.EMPTY)
        .withStatus("Failure")
        .withCode(code)
        .withReason(reason)
        .withMessage(message);
  }
}
