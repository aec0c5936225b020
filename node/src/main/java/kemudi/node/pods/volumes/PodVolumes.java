package kemudi.node.pods.volumes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.EmptyDirVolumeSource;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ProjectedVolumeSource;
import kemudi.model.api.core.Volume;
import kemudi.model.api.core.VolumeMount;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.model.storage.Claims;
import kemudi.model.value.Quantity;
import kemudi.node.pods.plan.Demands;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.pods.sources.DownwardApi;
import kemudi.node.pods.sources.Sources;
import kemudi.node.pods.sources.Tokens;

/// The volumes of one pod. Setting them up is safe to repeat, and repeating it is how projected
/// files are kept current.
public final class PodVolumes implements Volumes {
  private final PodFolders folders;
  private final String podUid;
  private final Tokens tokens;
  private final ClaimedVolumes claimed;
  private final NfsVolumes nfs;
  private final Map<String, Place> places = new HashMap<>();
  private final Map<String, Map<String, ProjectedFile>> written = new HashMap<>();

  public PodVolumes(PodFolders folders, String podUid, Tokens tokens, Client client) {
    this.nfs = new NfsVolumes(folders, podUid);
    this.claimed = new ClaimedVolumes(client, nfs, folders.onDisk(podUid).resolve("claims"));
    this.folders = folders;
    this.podUid = podUid;
    this.tokens = tokens;
  }

  /// A volume that cannot be refreshed keeps its files.
  @Override
  public List<String> refresh(DownwardApi self, Sources sources) {
    Projection projection =
        new Projection(sources, self, wanted -> tokens.token(self.pod(), wanted));
    List<String> complaints = new ArrayList<>();
    Set<String> mounted = mounted(self.pod());
    for (Volume volume : self.pod().spec().volumes()) {
      try {
        if (mounted.contains(volume.name())) {
          refresh(volume, projection);
        }
      } catch (Refusal | ApiException | Problem | IOException e) {
        complaints.add(complaint(volume, e));
      }
    }
    return complaints;
  }

  static String complaint(Volume volume, Exception cause) {
    return "MountVolume.SetUp failed for volume \"%s\" : %s"
        .formatted(volume.name(), cause instanceof IOException ? cause : cause.getMessage());
  }

  @Override
  public boolean areReady(Pod pod) {
    return places.keySet().containsAll(mounted(pod));
  }

  static Set<String> mounted(Pod pod) {
    return Member.allOf(pod).stream()
        .flatMap(member -> member.spec().volumeMounts().stream())
        .map(VolumeMount::name)
        .collect(Collectors.toSet());
  }

  private void refresh(Volume volume, Projection projection) throws IOException {
    String name = volume.name();
    Pod pod = projection.self().pod();
    Optional<ObjectKey> claim = Claims.behind(pod, volume);
    if (claim.isPresent()) {
      places.remove(
          name); // checked each time, so that no container starts on a folder that has gone
      places.put(name, claimed.place(pod, volume, claim.get()));
      return;
    }
    Optional<ProjectedVolumeSource> projected = Projection.of(volume);
    if (projected.isEmpty()) {
      if (!places.containsKey(name)) {
        places.put(name, setUp(volume, pod));
      }
      return;
    }
    AtomicFolder folder = new AtomicFolder(inMemory(name), fsGroup(pod));
    Place place = new Place(folder.root(), true, true);
    if (folder.isFilled()) {
      places.put(name, place);
    }
    Map<String, ProjectedFile> files = projection.files(projected.get());
    if (!files.equals(written.get(name))) {
      folder.write(files);
      written.put(name, files);
      places.put(name, place);
    }
  }

  private Place setUp(Volume volume, Pod pod) throws IOException {
    if (volume.hostPath() != null) {
      return new Place(HostPaths.checked(volume.hostPathOrEmpty()), false, false);
    }
    if (volume.nfs() != null) {
      return nfs.mount(volume.name(), volume.nfsOrEmpty(), List.of());
    }
    List<String> kinds = volume.json().without("name").without("emptyDir").keys();
    if (!kinds.isEmpty()) {
      throw Refusal.ofConfig("kemudi cannot mount a volume of type " + kinds.getFirst());
    }
    return new Place(emptyDir(volume.name(), volume.emptyDirOrEmpty(), pod), false, true);
  }

  private Path emptyDir(String name, EmptyDirVolumeSource source, Pod pod) throws IOException {
    boolean memory = source.medium().equals("Memory");
    if (!memory && !source.medium().isEmpty()) {
      throw Refusal.ofConfig("kemudi cannot make an emptyDir on the medium " + source.medium());
    }
    Path folder = Files.createDirectories(memory ? inMemory(name) : folders.emptyDir(podUid, name));
    if (memory) {
      OptionalLong size =
          Stream.of(source.sizeLimitOr(Quantity.ZERO), Demands.limit(pod, "memory"))
              .mapToLong(Quantity::longValue)
              .filter(bytes -> bytes > 0)
              .min();
      folders.mounts().memory(folder, size);
    }
    try (Stream<Path> content = Files.list(folder)) {
      if (content.findAny().isPresent()) {
        return folder; // in use, and the pod may have given it a mode of its own
      }
    }
    OptionalLong group = fsGroup(pod);
    if (group.isPresent()) {
      Files.setAttribute(folder, "unix:gid", (int) group.getAsLong());
    }
    return Files.setAttribute(folder, "unix:mode", group.isPresent() ? 02777 : 0777);
  }

  private Path inMemory(String name) {
    return folders.inMemory(podUid).resolve("volumes").resolve(name);
  }

  private static OptionalLong fsGroup(Pod pod) {
    Long group = pod.spec().securityContextOrEmpty().fsGroup();
    return group == null ? OptionalLong.empty() : OptionalLong.of(group);
  }

  @Override
  public Place place(String volume, String subPath, String slot) {
    Place whole = places.get(volume);
    if (whole == null) {
      throw Refusal.ofConfig("cannot find volume \"" + volume + "\" to mount");
    }
    if (nfs.has(volume)) {
      try {
        return nfs.place(whole, subPath, slot);
      } catch (Refusal | IOException e) {
        throw new Refusal(
            "CreateContainerConfigError",
            "failed to prepare volumeMount \"%s\": %s".formatted(volume, e.getMessage()),
            e);
      }
    }
    if (subPath.isEmpty()) {
      return whole;
    }
    Path target = folders.inMemory(podUid).resolve("subpaths").resolve(slot);
    try {
      if (!Files.exists(whole.path())) {
        Files.createDirectories(whole.path()); // a hostPath with no type
      }
      new SubPaths(folders.mounts()).bind(whole.path(), subPath, target);
    } catch (Refusal | Problem | IOException e) {
      throw new Refusal(
          "CreateContainerConfigError",
          "failed to prepare subPath for volumeMount \"%s\": %s".formatted(volume, e.getMessage()),
          e);
    }
    return new Place(target, whole.readOnly(), whole.ours());
  }

  @Override
  public void abandon() {
    nfs.abandon();
  }
}
