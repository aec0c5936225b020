package kemudi.model.settings;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.net.IpAddress;

/// A domain whose names are asked of this server instead of the host's resolvers.
public record StubDomain(String domain, IpAddress server, int port) {
  private static final Pattern SERVER = Pattern.compile("([0-9.]+)(?::([1-9][0-9]{0,4}))?");

  static List<StubDomain> parseAll(String text) {
    return Assignment.parseAll(
        text, "corp.example=10.0.0.53 or corp.example=10.0.0.53:5353", StubDomain::of);
  }

  private static Optional<StubDomain> of(Assignment assignment) {
    Matcher parts = SERVER.matcher(assignment.value());
    if (!parts.matches()) {
      return Optional.empty();
    }
    int port = Integer.parseInt(requireNonNullElse(parts.group(2), "53"));
    return IpAddress.tryParse(parts.group(1))
        .filter(_ -> port <= 65535)
        .map(server -> new StubDomain(assignment.name(), server, port));
  }
}
