package kemudi.server.scheduler.decide;

import java.util.List;
import kemudi.model.object.ObjectKey;
import kemudi.model.storage.Claims;

/// Gives a `ReadWriteOncePod` claim to one pod at a time.
final class ExclusiveClaimFilter implements Filter {
  @Override
  public Check prepare(Tenant pod, Snapshot cluster) {
    List<ObjectKey> exclusive = new PodClaims(pod.pod(), cluster.storage()).exclusive();
    boolean free =
        exclusive.isEmpty()
            || cluster.hostsWith(exclusive.stream().map(Mark.Claiming::new).toList()).stream()
                .flatMap(host -> host.tenants().stream())
                .flatMap(other -> Claims.usedBy(other.pod()).stream())
                .noneMatch(exclusive::contains);
    return _ ->
        Filter.unless(
            free,
            "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode");
  }

  @Override
  public boolean yieldsToPreemption() {
    return true;
  }
}
