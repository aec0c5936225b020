package kemudi.server.custom;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.apiextensions.CustomResourceColumnDefinition;
import kemudi.model.json.Json;
import kemudi.model.json.JsonBoolean;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonString;
import kemudi.model.object.AnyResource;
import kemudi.model.value.Times;
import kemudi.server.rules.Ages;
import kemudi.server.rules.Column;
import kemudi.server.structural.JsonPath;

/// The columns that a definition asks `kubectl get` to show.
final class PrinterColumns {
  private static final CustomResourceColumnDefinition AGE =
      CustomResourceColumnDefinition.EMPTY
          .withName("Age")
          .withType("date")
          .withJsonPath(".metadata.creationTimestamp");

  private PrinterColumns() {}

  static List<Column<AnyResource>> of(List<CustomResourceColumnDefinition> declared) {
    return Stream.concat(
            Stream.of(Column.<AnyResource>objectName()),
            (declared.isEmpty() ? List.of(AGE) : declared).stream().map(PrinterColumns::column))
        .toList();
  }

  private static Column<AnyResource> column(CustomResourceColumnDefinition column) {
    Optional<JsonPath> path = JsonPath.parse(column.jsonPath());
    return new Column<>(
        column.name(),
        column.type(),
        column.format(),
        column.description().isEmpty()
            ? "Custom resource definition column (in JSONPath format): " + column.jsonPath()
            : column.description(),
        column.priority(),
        (object, now) ->
            path.flatMap(each -> each.first(object.json()))
                .map(value -> cell(column.type(), value, now))
                .orElse(JsonNull.NULL));
  }

  /// A value of another type than its column's shows as nothing.
  private static Json cell(String type, Json value, Instant now) {
    return switch (value) {
      case JsonNull _ -> value;
      case Json _ when type.equals("string") -> Json.of(JsonPath.text(value));
      case JsonNumber number when type.equals("integer") -> Json.of(number.longValue());
      case JsonNumber _ when type.equals("number") -> value;
      case JsonBoolean _ when type.equals("boolean") -> value;
      case JsonString(String text) when type.equals("date") -> Json.of(age(text, now));
      default -> JsonNull.NULL;
    };
  }

  private static String age(String time, Instant now) {
    try {
      return Ages.since(Times.parse(time), now);
    } catch (IllegalArgumentException _) {
      return "<invalid>";
    }
  }
}
