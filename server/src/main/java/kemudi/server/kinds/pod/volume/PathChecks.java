package kemudi.server.kinds.pod.volume;

import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks the paths and file modes with which a pod names files.
public final class PathChecks {
  private static final int ALL_PERMISSIONS = 0b111_111_111;

  private PathChecks() {}

  public static boolean hasBacksteps(String path) {
    return ("/" + path + "/").contains("/../");
  }

  /// A path that stays below the folder from which it starts.
  public static void descending(String path, FieldErrors errors) {
    errors.require(!path.startsWith("/"), path, "must be a relative path");
    errors.require(!hasBacksteps(path), path, "must not contain '..'");
  }

  /// The path of a file that the node writes into a volume, where names like `..data` are its own.
  static void projected(String path, FieldErrors errors) {
    errors.requireSet(path);
    descending(path, errors);
    errors.require(
        !path.startsWith("..") || path.startsWith("../"), path, "must not start with '..'");
  }

  static void mode(@Nullable Integer mode, FieldErrors errors) {
    errors.require(
        mode == null || (mode >= 0 && mode <= ALL_PERMISSIONS),
        mode,
        "must be a number between 0 and 0777 (octal), both inclusive");
  }
}
