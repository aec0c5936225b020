package kemudi.server.traffic;

import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;

/// All that one API port keeps about its requests.
public record Traffic(Throttle throttle, RequestCounts counts, AuditLog audit)
    implements AutoCloseable {
  public Traffic(Path logs, InstantSource clock) {
    this(new Throttle(), new RequestCounts(), new AuditLog(logs, clock));
  }

  @Override
  public void close() throws IOException {
    audit.close();
  }
}
