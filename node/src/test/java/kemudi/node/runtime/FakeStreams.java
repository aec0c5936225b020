package kemudi.node.runtime;

import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Answers every request for a stream with one URL, and keeps the requests.
public final class FakeStreams implements StreamingRuntime {
  public final List<Object> requests = new CopyOnWriteArrayList<>();
  public volatile URI url = URI.create("https://127.0.0.1/unset");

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
    return url;
  }
}
