package kemudi.server.scheduler.decide;

import java.util.List;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;

/// What should become of a pod that has no node.
public sealed interface Decision {
  /// It goes to this node.
  record Bind(String node) implements Decision {}

  /// It will go to this node once its claims have volumes there. Until then its room is held.
  ///
  /// @param reserve volumes to write, each now pointing at one of its claims
  /// @param provision claims to write, each now naming the node for its provisioner
  record Provide(String node, List<PersistentVolume> reserve, List<PersistentVolumeClaim> provision)
      implements Decision {}

  /// It fits nowhere, for the reasons that the message counts.
  ///
  /// @param nominatedNode where room is being made for it, or ""
  /// @param victims the pods to remove from that node now
  record Wait(String message, String nominatedNode, List<Pod> victims) implements Decision {}
}
