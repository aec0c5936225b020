package kemudi.node.pods.plan;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/// Stops a container or pod from starting, for a reason that its owner will read. The pod is tried
/// again later, or as soon as what it lacks appears.
public final class Refusal extends RuntimeException {
  private final String reason;

  /// Takes upstream's word for it, such as `CreateContainerConfigError` or `FailedMount`.
  public Refusal(String reason, String message) {
    this(reason, message, null);
  }

  public Refusal(String reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  /// For a container whose settings cannot be worked out or honoured.
  public static Refusal ofConfig(String message) {
    return new Refusal("CreateContainerConfigError", message);
  }

  public String reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
