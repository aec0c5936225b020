package kemudi.server.scheduler.decide;

import java.util.List;

/// Keeps a pod to the nodes where its volumes are, or can be had.
final class VolumeFilter implements Filter {
  @Override
  public Check prepare(Tenant pod, Snapshot cluster) {
    PodClaims claims = new PodClaims(pod.pod(), cluster.storage());
    return host ->
        claims.boundAreReachableFrom(host.node())
            ? Filter.unless(
                claims.areBound() || claims.provideOn(host.node()).isPresent(),
                "node(s) didn't find available persistent volumes to bind")
            : List.of("node(s) didn't match PersistentVolume's node affinity");
  }
}
