package kemudi.node.pods.volumes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import kemudi.model.api.core.HostPathVolumeSource;
import kemudi.model.api.core.NFSVolumeSource;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.PersistentVolumeSpec;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSecurityContext;
import kemudi.model.api.core.Volume;
import kemudi.model.client.Client;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.storage.Claims;
import kemudi.model.storage.VolumeMatch;
import kemudi.node.pods.plan.Refusal;

/// Finds the folders behind a pod's claims.
final class ClaimedVolumes {
  private final Client client;
  private final NfsVolumes nfs;
  private final Path notes;

  /// `notes` is a folder of the pod's own. A claim in use keeps its volume, so each is looked up
  /// once and noted there, and the pod's containers can start again while the server is away.
  ClaimedVolumes(Client client, NfsVolumes nfs, Path notes) {
    this.nfs = nfs;
    this.client = client;
    this.notes = notes;
  }

  Place place(Pod pod, Volume volume, ObjectKey claim) throws IOException {
    Path note = notes.resolve(volume.name() + ".json");
    boolean first = !Files.exists(note);
    PersistentVolume bound =
        first
            ? lookUp(client, pod, volume, claim)
            : new PersistentVolume(YamlReader.readObject(Files.readString(note)));
    boolean readOnly = volume.persistentVolumeClaimOrEmpty().readOnly();
    NFSVolumeSource export = bound.spec().nfs();
    Place place =
        export == null
            ? new Place(folder(bound, first), readOnly, false)
            : nfs.mount(
                volume.name(),
                export.withReadOnly(readOnly || export.readOnly()),
                bound.spec().mountOptions());
    if (first) {
      PodSecurityContext security = pod.spec().securityContextOrEmpty();
      Long group = security.fsGroup();
      // A hostPath may be any folder of the machine, so files that are in one keep their owners.
      if (group != null
          && export == null
          && !place.readOnly()
          && (bound.spec().local() != null || isEmptyFolder(place.path()))) {
        new GroupOwnership(group.intValue())
            .apply(place.path(), security.fsGroupChangePolicyOr("").equals("OnRootMismatch"));
      }
      SafeFiles.write(
          note,
          JsonWriter.text(PersistentVolume.TYPE.named(bound.key()).withSpec(bound.spec()).json()));
    }
    return place;
  }

  static PersistentVolume lookUp(Client client, Pod pod, Volume volume, ObjectKey key) {
    PersistentVolumeClaim claim = client.get(PersistentVolumeClaim.TYPE, key);
    Claims.foreign(pod, volume, claim)
        .ifPresent(
            why -> {
              throw Refusal.ofConfig(why);
            });
    if (!Claims.isBound(claim)) {
      throw Refusal.ofConfig("PVC " + key + " is not bound");
    } else if (claim.isDeleting() && claim.metadata().finalizers().isEmpty()) {
      throw Refusal.ofConfig("PVC " + key + " is being deleted");
    }
    PersistentVolume bound =
        client.get(PersistentVolume.TYPE, ObjectKey.cluster(claim.spec().volumeName()));
    if (!bound.spec().claimRefOrEmpty().uid().equals(claim.uid())) {
      throw Refusal.ofConfig(
          "PersistentVolume " + bound.name() + " is bound to another claim than " + key);
    } else if (bound.spec().nodeAffinity() != null
        && !VolumeMatch.isReachableFrom(
            bound, client.get(Node.TYPE, ObjectKey.cluster(pod.spec().nodeName())))) {
      throw Refusal.ofConfig(
          "the node affinity of PersistentVolume " + bound.name() + " does not match this node");
    }
    return bound;
  }

  /// The runtime would make a missing folder, and the pod would start as if it had never had data.
  private static Path folder(PersistentVolume volume, boolean first) throws IOException {
    PersistentVolumeSpec spec = volume.spec();
    if (spec.volumeModeOr("").equals("Block")
        || (spec.hostPath() == null && spec.local() == null)) {
      throw Refusal.ofConfig(
          "kemudi cannot mount PersistentVolume "
              + volume.name()
              + ": it mounts hostPath, local and nfs volumes");
    }
    HostPathVolumeSource host = spec.hostPath();
    if (host != null && first) {
      return HostPaths.checked(
          host.typeOr("").isEmpty() && !Files.exists(Path.of(host.path()))
              ? host.withType("DirectoryOrCreate")
              : host);
    }
    Path path = Path.of(host == null ? spec.localOrEmpty().path() : host.path());
    if (!Files.exists(path)) {
      throw Refusal.ofConfig(
          ("the folder %s of PersistentVolume %s is missing, and is not made again empty. "
                  + "Mount its disk or restore it; to start without its data, create the folder")
              .formatted(path, volume.name()));
    } else if (host == null && !Files.isDirectory(path)) {
      throw Refusal.ofConfig(
          path + " is not a folder; mount the device and give the local volume its folder");
    }
    return path;
  }

  private static boolean isEmptyFolder(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return false;
    }
    try (Stream<Path> content = Files.list(path)) {
      return content.findAny().isEmpty();
    }
  }
}
