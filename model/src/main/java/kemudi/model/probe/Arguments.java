package kemudi.model.probe;

import java.util.List;
import java.util.regex.Pattern;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;

/// Reads a probe's arguments, and throws [IllegalArgumentException] for one that is wrong.
final class Arguments {
  private static final Pattern NAME = Pattern.compile("[a-z0-9_-]{1,63}(\\.[a-z0-9_-]{1,63})*");
  private static final int LONGEST_NAME = 253;

  private Arguments() {}

  static IpAddress address(JsonObject arguments, String key) {
    return IpAddress.tryParse(arguments.string(key)).orElseThrow(() -> wrong(key, "an address"));
  }

  static int port(JsonObject arguments, String key) {
    long port = arguments.integer(key);
    if (port < 1 || port > 0xffff) {
      throw wrong(key, "a port");
    }
    return (int) port;
  }

  static String name(JsonObject arguments, String key) {
    if (!isName(arguments.string(key))) {
      throw wrong(key, "a DNS name in lower case");
    }
    return arguments.string(key);
  }

  static boolean isName(String text) {
    return text.length() <= LONGEST_NAME && NAME.matcher(text).matches();
  }

  static IllegalArgumentException wrong(String key, String wanted) {
    return new IllegalArgumentException("the probe's \"" + key + "\" must be " + wanted);
  }

  static JsonArray written(List<IpAddress> addresses) {
    return JsonArray.ofStrings(addresses.stream().map(IpAddress::toString).toList());
  }

  static List<IpAddress> addresses(JsonObject object, String key) {
    return object.array(key).strings().stream().map(IpAddress::parse).toList();
  }
}
