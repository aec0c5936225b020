package kemudi.server.admission.classes;

import java.util.List;
import java.util.stream.Stream;
import kemudi.model.api.core.PersistentVolumeClaim;

/// The classes that a claim names.
public final class ClaimClasses {
  static final String OLD_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

  private ClaimClasses() {}

  /// Its StorageClass, from the old annotation if it has that; "" for none.
  public static String storage(PersistentVolumeClaim claim) {
    return claim.annotations().getOrDefault(OLD_ANNOTATION, claim.spec().storageClassNameOr(""));
  }

  /// The VolumeAttributesClasses that it wants, has, or is changing to.
  public static List<String> attributes(PersistentVolumeClaim claim) {
    return Stream.of(
            claim.spec().volumeAttributesClassNameOr(""),
            claim.status().currentVolumeAttributesClassNameOr(""),
            claim.status().modifyVolumeStatusOrEmpty().targetVolumeAttributesClassName())
        .filter(name -> !name.isEmpty())
        .toList();
  }
}
