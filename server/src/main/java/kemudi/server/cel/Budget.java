package kemudi.server.cel;

/// What the expressions of one request may still cost together. It belongs to one thread.
///
/// A unit is about one step of evaluation, or ten characters read.
public final class Budget {
  /// The most that one evaluation may cost.
  public static final long PER_CALL = 1_000_000;

  /// The most that the rules of one object, or of one policy binding, may cost.
  public static final long PER_REQUEST = 10_000_000;

  /// The most that one list of match conditions may cost.
  public static final long PER_MATCH = 2_500_000;

  private final long limit;
  private long spent;

  public Budget(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public boolean isOverdrawn() {
    return spent > limit;
  }

  void spend(long cost) {
    spent += cost;
  }
}
