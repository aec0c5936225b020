package kemudi.server.cel.library;

import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// An absolute URL or path, read as leniently as Go reads one; `java.net.URI` refuses a space.
public record Url(String scheme, String host, String path, String query) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:([a-zA-Z][a-zA-Z0-9+.-]*+):(?://(?:[^/?#@]*+@)?([^/?#]*+))?|(?=/))([^?#]*+)(?:\\?([^#]*+))?(?:#.*+)?");
  private static final Pattern HOST =
      Pattern.compile("(\\[[^\\]]*+]|[^\\s:\\\\^`{|}]*+)(?::(\\d*+))?");
  private static final Pattern BROKEN = Pattern.compile("\\p{Cntrl}|%(?!\\p{XDigit}{2})");

  /// Reads a URL, or throws [IllegalArgumentException].
  public static Url parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()
        || !HOST.matcher(group(parts, 2)).matches()
        || BROKEN.matcher(parts.group(3)).find()) {
      throw new IllegalArgumentException(
          "URL parse error during conversion from string: parse \""
              + text
              + "\": invalid URI for request");
    }
    return new Url(
        group(parts, 1).toLowerCase(Locale.ROOT),
        group(parts, 2),
        group(parts, 3),
        group(parts, 4));
  }

  public static boolean isValid(String text) {
    return Functions.succeeds(() -> parse(text));
  }

  static void addTo(Functions functions) {
    Type<Url> url = Type.opaque("kubernetes.URL", Url.class);
    Type<Object> query =
        new Type<>(
            MapType.create(SimpleType.STRING, ListType.create(SimpleType.STRING)), Object.class);
    functions
        .reading("url", "isURL", url, Url::parse)
        .member("getScheme", url, Type.STRING, Url::scheme)
        .member("getHost", url, Type.STRING, Url::host)
        .member("getHostname", url, Type.STRING, each -> each.hostPart(1).replaceAll("^\\[|]$", ""))
        .member("getPort", url, Type.STRING, each -> each.hostPart(2))
        .member("getEscapedPath", url, Type.STRING, Url::escapedPath)
        .member("getQuery", url, query, Url::parameters);
  }

  private static String group(Matcher matcher, int index) {
    return Objects.requireNonNullElse(matcher.group(index), "");
  }

  private String hostPart(int index) {
    Matcher parts = HOST.matcher(host);
    return parts.matches() ? group(parts, index) : "";
  }

  private String escapedPath() {
    StringBuilder escaped = new StringBuilder();
    for (byte each : path.getBytes(StandardCharsets.UTF_8)) {
      boolean isPlain = each > ' ' && "\"<>\\^`{|}".indexOf(each) < 0;
      escaped.append(isPlain ? Character.toString(each) : "%%%02X".formatted(each));
    }
    return escaped.toString();
  }

  private Map<String, List<String>> parameters() {
    Map<String, List<String>> found = new LinkedHashMap<>();
    for (String pair : query.split("&", -1)) {
      if (!pair.isEmpty() && !BROKEN.matcher(pair).find()) {
        String[] sides = pair.split("=", 2);
        found
            .computeIfAbsent(
                URLDecoder.decode(sides[0], StandardCharsets.UTF_8), _ -> new ArrayList<>())
            .add(sides.length == 1 ? "" : URLDecoder.decode(sides[1], StandardCharsets.UTF_8));
      }
    }
    return found;
  }
}
