package kemudi.app.doctor.sight;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/// Something that a check needed to see and could not. Unless the check knows better, its hop is
/// then marked as unknown.
public final class Unseen extends RuntimeException {
  private final boolean forbidden;

  Unseen(String why, boolean forbidden, @Nullable Throwable cause) {
    super(why, cause);
    this.forbidden = forbidden;
  }

  /// Whether the caller may not look, which says nothing about the cluster's health.
  public boolean isForbidden() {
    return forbidden;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
