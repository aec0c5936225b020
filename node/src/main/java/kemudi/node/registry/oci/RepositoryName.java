package kemudi.node.registry.oci;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import kemudi.node.registry.oci.RegistryError.Code;

/// The name of a repository, such as `team/web`.
public record RepositoryName(String text) {
  private static final int MAX_LENGTH = 255;
  private static final String SEGMENT = "[a-z0-9]++(?:(?:\\.|__?|-++)[a-z0-9]++)*+";
  private static final Pattern FORM = Pattern.compile(SEGMENT + "(?:/" + SEGMENT + ")*+");
  private static final Pattern ENCODED_PORT = Pattern.compile("__(\\d+)$");

  public RepositoryName {
    if (!isValid(text)) {
      throw Code.NAME_INVALID.because(
          "\""
              + text
              + "\" is not a repository name: use up to "
              + MAX_LENGTH
              + " lower-case letters and digits, separated by '/', '.', '_' or '-'");
    }
  }

  public static boolean isValid(String text) {
    return text.length() <= MAX_LENGTH && FORM.matcher(text).matches();
  }

  /// The first segment under which images of another registry are kept. A name has no ':', so a
  /// port follows `__`. Either way it cannot be the name of a namespace.
  public static String prefixFor(String host) {
    return host.toLowerCase(Locale.ROOT).replace(":", "__");
  }

  /// What comes before the first '/', if there is one.
  public Optional<String> prefix() {
    int slash = text.indexOf('/');
    return slash < 0 ? Optional.empty() : Optional.of(text.substring(0, slash));
  }

  /// The other registry for which this repository stands in, as `docker.io/library/nginx` does.
  public Optional<String> outsideHost() {
    return prefix()
        .map(prefix -> ENCODED_PORT.matcher(prefix).replaceFirst(":$1"))
        .filter(host -> host.contains(".") || host.contains(":"));
  }

  @Override
  public String toString() {
    return text;
  }
}
