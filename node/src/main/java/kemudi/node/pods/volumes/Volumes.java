package kemudi.node.pods.volumes;

import java.util.List;
import kemudi.model.api.core.Pod;
import kemudi.node.pods.sources.DownwardApi;
import kemudi.node.pods.sources.Sources;

/// The volumes of one pod.
public interface Volumes {
  /// Sets up or refreshes each volume that a container mounts, and returns what went wrong.
  List<String> refresh(DownwardApi self, Sources sources);

  /// Whether every volume that a container mounts has its place.
  boolean areReady(Pod pod);

  /// What to give the runtime for one mount. `slot` names the mount among all of the pod's.
  Place place(String volume, String subPath, String slot);

  /// Says that the pod is over, before its volumes are removed.
  void abandon();
}
