package kemudi.model.workload.defaults;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Chooses the pull policy of a container that names none.
final class PullPolicy {
  private static final int LONGEST_NAME = 255;
  private static final String HOST_LABEL = "[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?";
  private static final String HOST =
      "(?:" + HOST_LABEL + "(?:\\." + HOST_LABEL + ")*|\\[[a-fA-F0-9:]+])(?::[0-9]+)?";
  private static final String SEGMENT = "[a-z0-9]++(?:(?:\\.|__?|-++)[a-z0-9]++)*+";

  /// The OCI grammar, in which a first segment is a host only if it could not be a user's name.
  private static final Pattern REFERENCE =
      Pattern.compile(
          "(?<name>(?:(?=[^/]*[.:A-Z])"
              + HOST
              + "/)?"
              + SEGMENT
              + "(?:/"
              + SEGMENT
              + ")*+)"
              + "(?::(?<tag>\\w[\\w.-]{0,127}))?"
              + "(?<digest>@sha(?:256:[a-f0-9]{64}|384:[a-f0-9]{96}|512:[a-f0-9]{128}))?");

  private static final Pattern IMAGE_ID = Pattern.compile("[a-f0-9]{64}");

  private PullPolicy() {}

  /// `Always` for the tag `latest`, written or implied. A reference that does not parse has no tag.
  static String defaultFor(String image) {
    Matcher parts = REFERENCE.matcher(image);
    if (image.length() > 3 * LONGEST_NAME
        || !parts.matches()
        || IMAGE_ID.matcher(image).matches()) {
      return "IfNotPresent";
    }
    String tag = parts.group("tag");
    boolean latest = tag == null ? parts.group("digest") == null : tag.equals("latest");
    return latest && parts.group("name").length() <= LONGEST_NAME ? "Always" : "IfNotPresent";
  }
}
