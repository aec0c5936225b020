package kemudi.server.kinds.devices;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.api.resource.DeviceSelector;
import kemudi.model.api.resource.OpaqueDeviceConfiguration;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.volume.StorageSourceChecks;
import kemudi.server.rules.Inert;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// The checks that the kinds of this package share.
final class DeviceChecks {
  /// The limit of most lists.
  static final int MOST = 32;

  static final int MOST_TEXT_BYTES = 10 << 10;
  private static final String IDENTIFIER_FORM = "[A-Za-z_][A-Za-z0-9_]*";
  private static final Pattern IDENTIFIER = Pattern.compile(IDENTIFIER_FORM);

  private DeviceChecks() {}

  static List<String> warning(ResourceType<?> type) {
    return List.of(Inert.warning(type, "devices are not allocated to pods"));
  }

  /// Checks each item of a list, and its length.
  static <T> void list(
      List<T> items, int most, FieldErrors errors, BiConsumer<T, FieldErrors> check) {
    if (errors.requireAtMostItems(items.size(), most)) {
      errors.each(items, check);
    }
  }

  /// The same for a list in which no name may come twice.
  static <T> void named(
      List<T> items,
      int most,
      Function<T, String> name,
      FieldErrors errors,
      BiConsumer<T, FieldErrors> check) {
    Set<String> names = new HashSet<>();
    list(
        items,
        most,
        errors,
        (item, at) -> {
          check.accept(item, at);
          if (!names.add(name.apply(item))) {
            at.at("name").duplicate(name.apply(item));
          }
        });
  }

  static void driver(String name, FieldErrors errors) {
    if (errors.requireSet(name)) {
      StorageSourceChecks.driverName(name, errors);
    }
  }

  static void pool(String name, FieldErrors errors) {
    if (errors.requireSet(name)) {
      errors.requireAtMostBytes(name, 253);
      Stream.of(name.split("/", -1))
          .forEach(part -> errors.requireName(part, NameRule.DNS_SUBDOMAIN));
    }
  }

  /// The name of an attribute or a capacity: an identifier, perhaps after a domain and a slash.
  static void attributeName(String name, FieldErrors errors) {
    String[] parts = name.split("/", -1);
    if (name.isEmpty()) {
      errors.required("name required");
    } else if (parts.length == 1) {
      identifier(name, errors);
    } else if (parts.length == 2) {
      if (parts[0].isEmpty()) {
        errors.required("the domain must not be empty");
      } else {
        driver(parts[0], errors);
      }
      if (parts[1].isEmpty()) {
        errors.required("the name must not be empty");
      } else {
        identifier(parts[1], errors);
      }
    }
  }

  private static void identifier(String name, FieldErrors errors) {
    errors.requireAtMostBytes(name, MOST);
    if (!IDENTIFIER.matcher(name).matches()) {
      errors.wrongType(
          name,
          "a valid C identifier must start with alphabetic character or '_', followed by a string of alphanumeric characters or '_' (e.g. 'my_name',  or 'MY_NAME',  or 'MyName', regex used for validation is '"
              + IDENTIFIER_FORM
              + "')");
    }
  }

  static void selectors(List<DeviceSelector> selectors, FieldErrors errors) {
    list(
        selectors,
        MOST,
        errors,
        (selector, at) -> {
          if (selector.cel() == null) {
            at.at("cel").required("");
          } else {
            SelectorExpressions.validate(
                selector.celOrEmpty().expression(), at.at("cel", "expression"));
          }
        });
  }

  /// Reports at the place of the configuration's owner.
  static void opaque(@Nullable OpaqueDeviceConfiguration opaque, FieldErrors errors) {
    if (opaque == null) {
      errors.at("opaque").required("");
      return;
    }
    driver(opaque.driver(), errors.at("opaque", "driver"));
    Json parameters = opaque.parameters();
    if (parameters == null || parameters instanceof JsonNull) {
      errors.at("opaque", "parameters").required("");
    } else {
      data(parameters, errors.at("opaque", "parameters"));
    }
  }

  static void data(Json data, FieldErrors errors) {
    errors.requireAtMostBytes(data.toString(), MOST_TEXT_BYTES);
    errors.require(data instanceof JsonObject, "<value omitted>", "must be a valid JSON object");
  }
}
