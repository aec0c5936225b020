package kemudi.model.ingress;

/// Where the requests for one host and path go.
///
/// @param host a name, a wildcard such as `*.example.com`, or [Hosts#ANY]
/// @param path as in a URL. Unless `exact` it also takes all below it, and has no slash at its end.
public record Site(String host, String path, boolean exact, Upstream upstream) {
  static Site below(String host, String path, Upstream upstream) {
    int end = path.length();
    while (end > 0 && path.charAt(end - 1) == '/') {
      end--;
    }
    return new Site(host, path.substring(0, end), false, upstream);
  }

  /// As people write it, such as `web.example/api`.
  public String place() {
    return host + (path.isEmpty() ? "/" : path);
  }
}
