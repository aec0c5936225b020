package kemudi.node.registry.oci;

import static java.util.Objects.requireNonNull;

import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// A refusal in the form that registry clients read and show.
public final class RegistryError extends RuntimeException {
  /// The specification's codes, each with the status that it usually has.
  public enum Code {
    BLOB_UNKNOWN(404),
    BLOB_UPLOAD_INVALID(400),
    BLOB_UPLOAD_UNKNOWN(404),
    DIGEST_INVALID(400),
    MANIFEST_BLOB_UNKNOWN(400),
    MANIFEST_INVALID(400),
    MANIFEST_UNKNOWN(404),
    NAME_INVALID(400),
    NAME_UNKNOWN(404),
    SIZE_INVALID(400),
    UNAUTHORIZED(401),
    DENIED(403),
    UNSUPPORTED(405),
    TOOMANYREQUESTS(429),
    UNKNOWN(500),
    UNAVAILABLE(503);

    private final int status;

    Code(int status) {
      this.status = status;
    }

    public RegistryError because(String message) {
      return new RegistryError(this, status, message);
    }

    public RegistryError because(int otherStatus, String message) {
      return new RegistryError(this, otherStatus, message);
    }
  }

  private final Code code;
  private final int status;

  private RegistryError(Code code, int status, String message) {
    super(message, null, false, false);
    this.code = code;
    this.status = status;
  }

  public Code code() {
    return code;
  }

  public int status() {
    return status;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  public JsonObject json() {
    return JsonObject.of(
        "errors", JsonArray.of(JsonObject.of("code", code.name()).with("message", getMessage())));
  }
}
