package kemudi.model.settings;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kemudi.model.pki.Pem;
import kemudi.model.value.Quantity;

/// Reads the values of the settings about registries. What passes is safe to put between quotes.
final class RegistryValues {
  private static final Pattern SEPARATOR = Pattern.compile("[,\\s]+");
  private static final Pattern HOST =
      Pattern.compile("[a-z0-9][a-z0-9.-]{0,240}(:[1-9][0-9]{0,4})?");
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

  private RegistryValues() {}

  static List<String> words(String text) {
    return SEPARATOR.splitAsStream(text).filter(word -> !word.isEmpty()).toList();
  }

  static List<String> hosts(String text) {
    return words(text).stream().map(RegistryValues::host).toList();
  }

  static String host(String word) {
    String host = word.toLowerCase(Locale.ROOT);
    if (!HOST.matcher(host).matches()) {
      throw new IllegalArgumentException(
          "\""
              + word
              + "\" is not a registry as image names have it, such as docker.io or 10.0.0.5:5001");
    }
    return host.equals("index.docker.io") ? "docker.io" : host;
  }

  static URI url(String word, Set<String> schemes) {
    String complaint = "\"" + word + "\" is not a URL such as http://host.example:3128";
    try {
      URI url = new URI(word.replaceFirst("/$", ""));
      if (url.getHost() == null
          || !schemes.contains(String.valueOf(url.getScheme()))
          || url.getRawQuery() != null
          || url.getRawFragment() != null) {
        throw new IllegalArgumentException(complaint);
      }
      return url;
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(complaint, e);
    }
  }

  static Optional<URI> proxy(String text) {
    return text.isBlank()
        ? Optional.empty()
        : Optional.of(url(text.strip(), Set.of("http", "https", "socks5")));
  }

  static List<String> unproxied(String text) {
    for (String word : words(text)) {
      if (!word.matches("[\\w.:/*-]+")) {
        throw new IllegalArgumentException(
            "\"" + word + "\" is not a host, a domain such as .corp.example, or a range");
      }
    }
    return words(text);
  }

  /// The certificates alone, written anew.
  static String authorities(String text) {
    List<String> blocks = CERTIFICATE.matcher(text).results().map(MatchResult::group).toList();
    if (text.contains("PRIVATE KEY") || (blocks.isEmpty() && !text.isBlank())) {
      throw new IllegalArgumentException(
          "give certificates as PEM text and no key, as in \"$(cat ca.pem)\"");
    }
    blocks.forEach(Pem::certificate);
    return blocks.stream()
        .map(block -> Pem.block("CERTIFICATE", Pem.content("CERTIFICATE", block)))
        .collect(Collectors.joining());
  }

  static long bytes(String text) {
    if (!text.strip().matches("0|[0-9]{1,6}(\\.[0-9]{1,3})?(k|Ki|[MGT]i?)")) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a size such as 20Gi, or 0 for no limit");
    }
    return Quantity.parse(text.strip()).longValue();
  }

  static int count(String text) {
    if (!text.strip().matches("[0-9]{1,6}")) {
      throw new IllegalArgumentException("\"" + text + "\" is not a number from 0 to 999999");
    }
    return Integer.parseInt(text.strip());
  }
}
