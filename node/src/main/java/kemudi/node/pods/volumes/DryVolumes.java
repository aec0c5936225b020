package kemudi.node.pods.volumes;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Volume;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.storage.Claims;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.pods.sources.DownwardApi;
import kemudi.node.pods.sources.Sources;
import kemudi.node.pods.sources.Tokens;

/// Volumes that have no files. A pod still waits for its ConfigMaps, Secrets, tokens and claims,
/// but nothing is written, mounted or given to another owner, and no host path is looked at.
public final class DryVolumes implements Volumes {
  private static final Place NOWHERE = new Place(Path.of("/nowhere"), true, false);

  private final Tokens tokens;
  private final Client client;
  private final Set<String> ready = new HashSet<>();

  public DryVolumes(Tokens tokens, Client client) {
    this.tokens = tokens;
    this.client = client;
  }

  @Override
  public List<String> refresh(DownwardApi self, Sources sources) {
    Pod pod = self.pod();
    Projection projection = new Projection(sources, self, wanted -> tokens.token(pod, wanted));
    Set<String> mounted = PodVolumes.mounted(pod);
    List<String> complaints = new ArrayList<>();
    for (Volume volume : pod.spec().volumes()) {
      try {
        if (mounted.contains(volume.name()) && !ready.contains(volume.name())) {
          Claims.behind(pod, volume)
              .ifPresent(claim -> ClaimedVolumes.lookUp(client, pod, volume, claim));
          Projection.of(volume).ifPresent(projection::files);
          ready.add(volume.name());
        }
      } catch (Refusal | ApiException e) {
        complaints.add(PodVolumes.complaint(volume, e));
      }
    }
    return complaints;
  }

  @Override
  public boolean areReady(Pod pod) {
    return ready.containsAll(PodVolumes.mounted(pod));
  }

  @Override
  public Place place(String volume, String subPath, String slot) {
    return NOWHERE;
  }

  @Override
  public void abandon() {}
}
