package kemudi.node.runtime;

import static java.util.Objects.requireNonNull;

import io.vertx.grpc.common.GrpcStatus;
import org.jspecify.annotations.Nullable;

/// A gRPC call that failed. Its message is the other end's own, fit to show in an Event.
public final class RuntimeFailure extends RuntimeException {
  private final GrpcStatus status;

  public RuntimeFailure(GrpcStatus status, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.status = status;
  }

  public boolean isNotFound() {
    return status == GrpcStatus.NOT_FOUND;
  }

  public boolean isTimeout() {
    return status == GrpcStatus.DEADLINE_EXCEEDED;
  }

  public boolean isUnimplemented() {
    return status == GrpcStatus.UNIMPLEMENTED;
  }

  /// Whether the call did not get through, and so says nothing of what it was about.
  public boolean isUnavailable() {
    return status == GrpcStatus.UNAVAILABLE;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
