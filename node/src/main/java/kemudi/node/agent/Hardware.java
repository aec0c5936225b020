package kemudi.node.agent;

import java.util.Map;
import kemudi.model.api.core.NodeSystemInfo;
import kemudi.model.value.Quantity;

/// What a Node says of the machine under it.
public interface Hardware {
  Map<String, Quantity> capacity();

  NodeSystemInfo info();
}
