package kemudi.node.runtime;

import com.google.protobuf.MessageLite;
import java.net.URI;
import java.time.Duration;
import kemudi.model.http.GrpcChannel;

/// The streaming calls of CRI v1.
record CriStreams(GrpcChannel channel) implements StreamingRuntime {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  @Override
  public URI exec(Cri.ExecRequest request) {
    return prepare("Exec", request);
  }

  @Override
  public URI attach(Cri.AttachRequest request) {
    return prepare("Attach", request);
  }

  @Override
  public URI portForward(Cri.PortForwardRequest request) {
    return prepare("PortForward", request);
  }

  private URI prepare(String method, MessageLite request) {
    return URI.create(
        channel.call(CriRuntime.RUNTIME, method, request, Cri.Id.parser(), PATIENCE).getId());
  }
}
