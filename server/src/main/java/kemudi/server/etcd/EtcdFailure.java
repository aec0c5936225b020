package kemudi.server.etcd;

import static java.util.Objects.requireNonNull;

import io.vertx.grpc.common.GrpcStatus;
import org.jspecify.annotations.Nullable;

/// A call that etcd refused or did not answer.
public final class EtcdFailure extends RuntimeException {
  private final GrpcStatus status;

  EtcdFailure(GrpcStatus status, String message, @Nullable Throwable cause) {
    super(message.replace("etcdserver: ", ""), cause);
    this.status = status;
  }

  public boolean isFull() {
    return says("space exceeded");
  }

  boolean isNotFound() {
    return status == GrpcStatus.NOT_FOUND;
  }

  boolean says(String words) {
    return getMessage().contains(words);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
