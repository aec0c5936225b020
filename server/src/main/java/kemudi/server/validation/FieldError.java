package kemudi.server.validation;

/// One thing that is wrong with one field. The `reason` is that of a `Status` cause.
public record FieldError(String field, String reason, String message) {
  @Override
  public String toString() {
    return field + ": " + message;
  }
}
