package kemudi.model.lifecycle;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/// A failure that a person can act on. Commands print its message alone, never a stack trace.
public final class Problem extends RuntimeException {
  private final String code;
  private final String nextStep;

  /// Takes a stable code such as `port-in-use`, what happened (with the offending value, and no
  /// full stop), and what to do about it (a whole sentence).
  public Problem(String code, String what, String nextStep) {
    this(code, what, nextStep, null);
  }

  public Problem(String code, String what, String nextStep, @Nullable Throwable cause) {
    super(what, cause);
    this.code = code;
    this.nextStep = nextStep;
  }

  public String code() {
    return code;
  }

  public String what() {
    return requireNonNull(super.getMessage());
  }

  public String nextStep() {
    return nextStep;
  }

  @Override
  public String getMessage() {
    return what() + ". " + nextStep;
  }
}
