package kemudi.server.kinds.pod.volume;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import kemudi.model.api.core.PersistentVolumeClaimSpec;
import kemudi.model.api.core.Volume;
import kemudi.model.api.core.VolumeProjection;
import kemudi.model.json.JsonObject;
import kemudi.model.value.Quantity;

/// What is allowed in a volume but will not do what its writer expects.
public final class VolumeWarnings {
  private static final Map<String, String> RETIRED =
      Map.of(
          "photonPersistentDisk", "deprecated in v1.11, non-functional in v1.16+",
          "gitRepo", "deprecated in v1.11, and disabled by default in v1.33+",
          "scaleIO", "deprecated in v1.16, non-functional in v1.22+",
          "flocker", "deprecated in v1.22, non-functional in v1.25+",
          "storageos", "deprecated in v1.22, non-functional in v1.25+",
          "quobyte", "deprecated in v1.22, non-functional in v1.25+",
          "glusterfs", "deprecated in v1.25, non-functional in v1.26+",
          "cephfs", "deprecated in v1.28, non-functional in v1.31+",
          "rbd", "deprecated in v1.28, non-functional in v1.31+");

  private VolumeWarnings() {}

  public static void volume(Volume volume, String path, Consumer<String> warn) {
    retiredSources(volume.json(), path, warn);
    claim(
        volume.ephemeralOrEmpty().volumeClaimTemplateOrEmpty().spec(),
        path + ".ephemeral.volumeClaimTemplate.spec",
        warn);
    String subject = "volume \"" + volume.name() + "\" ";
    overlaps(
        subject + "(ConfigMap \"" + volume.configMapOrEmpty().name() + "\")",
        paths(volume.json().object("configMap")),
        warn);
    overlaps(
        subject + "(Secret \"" + volume.secretOrEmpty().secretName() + "\")",
        paths(volume.json().object("secret")),
        warn);
    overlaps(subject + "(DownwardAPI)", paths(volume.json().object("downwardAPI")), warn);
    List<String> projected = new ArrayList<>();
    for (VolumeProjection source : volume.projectedOrEmpty().sources()) {
      if (source.json().isEmpty()) {
        warn.accept(subject + "(Projected) has no sources provided");
      }
      source.json().keys().forEach(type -> projected.addAll(paths(source.json().object(type))));
    }
    overlaps(subject + "(Projected)", projected, warn);
  }

  /// Takes a pod's volume, or the spec of a PersistentVolume.
  public static void retiredSources(JsonObject volume, String path, Consumer<String> warn) {
    for (String type : volume.keys()) {
      if (RETIRED.containsKey(type)) {
        warn.accept(path + "." + type.replace("storageos", "storageOS") + ": " + RETIRED.get(type));
      }
    }
  }

  public static void claim(PersistentVolumeClaimSpec spec, String path, Consumer<String> warn) {
    wholeBytes(spec.resources().requests(), "storage", path + ".resources.requests", warn);
    wholeBytes(spec.resources().limits(), "storage", path + ".resources.limits", warn);
  }

  /// Catches `400m` written for `400Mi`.
  public static void wholeBytes(
      Map<String, Quantity> amounts, String resource, String path, Consumer<String> warn) {
    Quantity amount = amounts.get(resource);
    if (amount != null && !amount.isWhole()) {
      warn.accept(
          "%s[%s]: fractional byte value \"%s\" is invalid, must be an integer"
              .formatted(path, resource, amount));
    }
  }

  private static List<String> paths(JsonObject source) {
    return source.has("path")
        ? List.of(source.string("path"))
        : source.array("items").objects().stream().map(item -> item.string("path")).toList();
  }

  /// In sorted order, a path that lies in another comes straight after it or after its like.
  private static void overlaps(String subject, List<String> paths, Consumer<String> warn) {
    String outer = null;
    for (String path : paths.stream().sorted(Comparator.comparing(each -> each + "/")).toList()) {
      if (outer != null && (path + "/").startsWith(outer + "/")) {
        warn.accept("%s: overlapping paths: \"%s\" with \"%s\"".formatted(subject, path, outer));
      } else {
        outer = path;
      }
    }
  }
}
