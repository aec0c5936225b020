package kemudi.node.runtime;

import java.net.URI;

/// Prepares streams in a runtime. Each answer is a URL on the runtime's streaming server, good for
/// one upgrade. Every call blocks, and fails with a [RuntimeFailure].
public interface StreamingRuntime {
  URI exec(Cri.ExecRequest request);

  URI attach(Cri.AttachRequest request);

  URI portForward(Cri.PortForwardRequest request);
}
