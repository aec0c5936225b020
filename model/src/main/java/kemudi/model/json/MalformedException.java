package kemudi.model.json;

/// Input that cannot be read as the JSON, YAML or protobuf that it claims to be, or that passes a
/// limit. The message says where and why, in words fit for the sender.
public final class MalformedException extends RuntimeException {
  public MalformedException(String message) {
    super(message);
  }

  public MalformedException(String message, Throwable cause) {
    super(message, cause);
  }

  /// For a document that nests past [Json#MAX_DEPTH].
  public static MalformedException tooDeep() {
    return new MalformedException(
        "the document nests deeper than the limit of " + Json.MAX_DEPTH + " levels");
  }
}
