package kemudi.server.api;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.json.Json;
import kemudi.model.object.ObjectKey;
import kemudi.server.auth.User;

/// A call, with who makes it.
///
/// @param agent the client's name, which is the field manager unless the call names one
/// @param duplicates the paths of keys that the body's text gave twice
/// @param warnings hears what the reply should carry as `Warning` headers
/// @param notes hears what the audit log should say of it, by key
public record Request(
    Call call,
    User user,
    String agent,
    List<String> duplicates,
    Consumer<String> warnings,
    BiConsumer<String, String> notes) {
  /// A parameter of the call, or "".
  public String parameter(String name) {
    return call.parameters().getOrDefault(name, "");
  }

  /// Whether a parameter is on, which upstream takes any value but `false` and `0` to mean.
  public boolean flag(String name) {
    String value = call.parameters().get(name);
    return value != null && !value.equalsIgnoreCase("false") && !value.equals("0");
  }

  /// A whole-number parameter, or 0.
  public long number(String name) {
    String value = parameter(name);
    try {
      return value.isEmpty() ? 0 : Long.parseLong(value);
    } catch (NumberFormatException _) {
      throw ApiException.badRequest(name + " must be a whole number, not \"" + value + "\"");
    }
  }

  ObjectKey key() {
    return call.key();
  }

  Json body() {
    if (call.body() == null) {
      throw ApiException.badRequest("the request has no body");
    }
    return call.body();
  }
}
