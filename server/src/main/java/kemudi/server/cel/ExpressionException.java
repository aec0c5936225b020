package kemudi.server.cel;

/// An expression could not be compiled or evaluated. The message is fit to show its author.
public final class ExpressionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /// What went wrong.
  public enum Reason {
    COMPILATION,
    EVALUATION,
    /// One evaluation cost more than [Budget#PER_CALL].
    CALL_LIMIT,
    /// The evaluations together cost more than their [Budget].
    BUDGET
  }

  private final Reason reason;

  ExpressionException(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
