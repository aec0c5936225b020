package kemudi.server.kinds.storage;

import java.util.List;
import kemudi.model.object.Resource;

/// The annotation that named the class of a volume or claim before `storageClassName` did. Where
/// both are set it wins.
final class ClassAnnotation {
  static final String KEY = "volume.beta.kubernetes.io/storage-class";

  private ClassAnnotation() {}

  static String or(Resource<?> object, String className) {
    return object.metadata().annotations().getOrDefault(KEY, className);
  }

  static List<String> warning(Resource<?> object) {
    return object.metadata().annotations().containsKey(KEY)
        ? List.of(
            "metadata.annotations["
                + KEY
                + "]: deprecated since v1.8; use \"storageClassName\" attribute instead")
        : List.of();
  }
}
