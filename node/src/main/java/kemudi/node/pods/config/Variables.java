package kemudi.node.pods.config;

import java.util.Map;

/// Fills in `$(NAME)`.
public final class Variables {
  private Variables() {}

  /// `$$` gives one `$`, and a name that is not known stays as it was written.
  public static String expand(String text, Map<String, String> values) {
    StringBuilder out = new StringBuilder();
    int at = 0;
    while (at < text.length()) {
      int close = text.startsWith("$(", at) ? text.indexOf(')', at) : -1;
      if (close >= 0) {
        out.append(
            values.getOrDefault(text.substring(at + 2, close), text.substring(at, close + 1)));
        at = close + 1;
      } else {
        out.append(text.charAt(at));
        at += text.startsWith("$$", at) ? 2 : 1;
      }
    }
    return out.toString();
  }
}
