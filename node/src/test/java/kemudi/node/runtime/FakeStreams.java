package kemudi.node.runtime;

import io.vertx.grpc.common.GrpcStatus;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Keeps each request for a stream, and fails it.
public final class FakeStreams implements StreamingRuntime {
  public final List<Object> requests = new CopyOnWriteArrayList<>();

  @Override
  public URI exec(Cri.ExecRequest request) {
    return prepare(request);
  }

  @Override
  public URI attach(Cri.AttachRequest request) {
    return prepare(request);
  }

  @Override
  public URI portForward(Cri.PortForwardRequest request) {
    return prepare(request);
  }

  private URI prepare(Object request) {
    requests.add(request);
    throw new RuntimeFailure(GrpcStatus.UNIMPLEMENTED, "there is no streaming server", null);
  }
}
