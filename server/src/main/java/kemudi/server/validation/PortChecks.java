package kemudi.server.validation;

import java.util.regex.Pattern;
import kemudi.model.value.IntOrString;

/// Checks port numbers, port names and protocols.
public final class PortChecks {
  private static final Pattern NAME_CHARACTERS = Pattern.compile("[-a-z0-9]+");

  private PortChecks() {}

  public static void number(int port, FieldErrors errors) {
    errors.requireInRange(port, 1, 65535);
  }

  /// The name of a container's port, which is an IANA service name.
  public static boolean name(String name, FieldErrors errors) {
    int before = errors.count();
    errors.require(name.length() <= 15, name, "must be no more than 15 characters");
    errors.require(
        NAME_CHARACTERS.matcher(name).matches(),
        name,
        "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)");
    errors.require(
        name.chars().anyMatch(each -> each >= 'a' && each <= 'z'),
        name,
        "must contain at least one letter (a-z)");
    errors.require(!name.contains("--"), name, "must not contain consecutive hyphens");
    errors.require(
        !name.startsWith("-") && !name.endsWith("-"), name, "must not begin or end with a hyphen");
    return errors.count() == before;
  }

  public static void numberOrName(IntOrString port, FieldErrors errors) {
    switch (port) {
      case IntOrString.Int(int number) -> number(number, errors);
      case IntOrString.Text(String name) -> name(name, errors);
    }
  }

  public static void protocol(String protocol, FieldErrors errors) {
    if (errors.requireSet(protocol)) {
      errors.requireOneOf(protocol, "SCTP", "TCP", "UDP");
    }
  }
}
