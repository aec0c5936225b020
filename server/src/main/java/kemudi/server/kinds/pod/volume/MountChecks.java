package kemudi.server.kinds.pod.volume;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Volume;
import kemudi.model.api.core.VolumeDevice;
import kemudi.model.api.core.VolumeMount;
import kemudi.server.validation.FieldErrors;

/// Checks how a container mounts volumes, as folders or as block devices.
public final class MountChecks {
  private MountChecks() {}

  /// Reports at the place of the container.
  public static void validate(
      Container container, Map<String, Volume> volumes, FieldErrors errors) {
    mounts(container, volumes, errors.at("volumeMounts"));
    devices(container, volumes, errors.at("volumeDevices"));
  }

  private static void mounts(Container container, Map<String, Volume> volumes, FieldErrors errors) {
    Set<String> deviceNames =
        container.volumeDevices().stream().map(VolumeDevice::name).collect(Collectors.toSet());
    Set<String> devicePaths =
        container.volumeDevices().stream()
            .map(VolumeDevice::devicePath)
            .collect(Collectors.toSet());
    Set<String> paths = new HashSet<>();
    errors.each(
        container.volumeMounts(),
        (mount, at) -> {
          at.at("name").requireSet(mount.name());
          if (!volumes.containsKey(mount.name())) {
            at.at("name").notFound(mount.name());
          }
          at.at("mountPath").requireSet(mount.mountPath());
          at.at("mountPath")
              .require(paths.add(mount.mountPath()), mount.mountPath(), "must be unique");
          at.at("name")
              .require(
                  !deviceNames.contains(mount.name()),
                  mount.name(),
                  "must not already exist in volumeDevices");
          at.at("mountPath")
              .require(
                  !devicePaths.contains(mount.mountPath()),
                  mount.mountPath(),
                  "must not already exist as a path in volumeDevices");
          // Upstream blames most options of a mount without the mount's index.
          PathChecks.descending(mount.subPath(), errors.at("subPath"));
          at.at("subPathExpr")
              .require(
                  mount.subPathExpr().isEmpty() || mount.subPath().isEmpty(),
                  mount.subPathExpr(),
                  "subPathExpr and subPath are mutually exclusive");
          PathChecks.descending(mount.subPathExpr(), errors.at("subPathExpr"));
          options(mount, container.securityContextOrEmpty().privilegedOr(false), errors);
        });
  }

  private static void options(VolumeMount mount, boolean privileged, FieldErrors errors) {
    String propagation = mount.mountPropagationOr("None");
    errors
        .at("mountPropagation")
        .requireOneOf(propagation, "Bidirectional", "HostToContainer", "None");
    if (propagation.equals("Bidirectional") && !privileged) {
      errors
          .at("mountPropagation")
          .forbidden("Bidirectional mount propagation is available only to privileged containers");
    }
    String recursive = mount.recursiveReadOnlyOr("Disabled");
    FieldErrors at = errors.at("recursiveReadOnly");
    if (at.requireOneOf(recursive, "Disabled", "Enabled", "IfPossible")
        && !recursive.equals("Disabled")) {
      if (!mount.readOnly()) {
        at.forbidden("may only be specified when readOnly is true");
      }
      if (!propagation.equals("None")) {
        at.forbidden("may only be specified when mountPropagation is None or not specified");
      }
    }
  }

  private static void devices(
      Container container, Map<String, Volume> volumes, FieldErrors errors) {
    Set<String> mountNames =
        container.volumeMounts().stream().map(VolumeMount::name).collect(Collectors.toSet());
    Set<String> mountPaths =
        container.volumeMounts().stream().map(VolumeMount::mountPath).collect(Collectors.toSet());
    Set<String> names = new HashSet<>();
    Set<String> paths = new HashSet<>();
    errors.each(
        container.volumeDevices(),
        (device, at) -> {
          String name = device.name();
          String path = device.devicePath();
          at.at("name").requireSet(name);
          at.at("name").require(names.add(name), name, "must be unique");
          Volume volume = volumes.get(name);
          if (volume == null) {
            at.at("name").notFound(name);
          } else {
            at.at("name")
                .require(
                    volume.persistentVolumeClaim() != null || volume.ephemeral() != null,
                    name,
                    "can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode");
          }
          at.at("devicePath").requireSet(path);
          if (at.at("devicePath")
              .require(!PathChecks.hasBacksteps(path), path, "can not contain backsteps ('..')")) {
            at.at("devicePath").require(paths.add(path), path, "must be unique");
          }
          at.at("name")
              .require(!mountNames.contains(name), name, "must not already exist in volumeMounts");
          at.at("devicePath")
              .require(
                  !mountPaths.contains(path),
                  path,
                  "must not already exist as a path in volumeMounts");
        });
  }
}
