package kemudi.server.rules;

import java.time.Instant;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kemudi.model.json.Json;
import kemudi.model.object.Resource;

/// One column of `kubectl get`.
///
/// @param type an OpenAPI type, or `date`
/// @param priority 0 for a column that is always shown, 1 for one of `-o wide`
/// @param cell computes the value from an object and the time
public record Column<T>(
    String name,
    String type,
    String format,
    String description,
    int priority,
    BiFunction<T, Instant, Json> cell) {
  public static <T extends Resource<T>> Column<T> objectName() {
    return new Column<>(
        "Name", "string", "name", "The object's name.", 0, (object, _) -> Json.of(object.name()));
  }

  /// The name of a class, marked if one of these annotations makes it the default.
  public static <T extends Resource<T>> Column<T> nameMarkingDefault(String... annotations) {
    Column<T> plain = objectName();
    return new Column<>(
        plain.name,
        plain.type,
        plain.format,
        plain.description,
        0,
        (object, _) -> {
          boolean marked =
              Stream.of(annotations)
                  .map(object.metadata().annotations()::get)
                  .anyMatch("true"::equals);
          return Json.of(object.name() + (marked ? " (default)" : ""));
        });
  }

  public static <T extends Resource<T>> Column<T> age() {
    return timed("Age", (object, now) -> Ages.since(object.metadata().creationTimestamp(), now));
  }

  public static <T extends Resource<T>> Column<T> createdAt() {
    return new Column<>(
        "Created At",
        "date",
        "",
        "When the object was created.",
        0,
        (object, _) -> Json.of(object.metadata().json().string("creationTimestamp")));
  }

  public static <T> Column<T> text(String name, Function<T, String> cell) {
    return timed(name, (object, _) -> cell.apply(object));
  }

  /// A text that depends on the time.
  public static <T> Column<T> timed(String name, BiFunction<T, Instant, String> cell) {
    return new Column<>(
        name, "string", "", "", 0, (object, now) -> Json.of(cell.apply(object, now)));
  }

  public static <T> Column<T> number(String name, java.util.function.ToLongFunction<T> cell) {
    return new Column<>(
        name, "integer", "", "", 0, (object, _) -> Json.of(cell.applyAsLong(object)));
  }

  public static <T> Column<T> flag(String name, Predicate<T> cell) {
    return new Column<>(name, "boolean", "", "", 0, (object, _) -> Json.of(cell.test(object)));
  }

  /// The same column, shown only with `-o wide`.
  public Column<T> wide() {
    return new Column<>(name, type, format, description, 1, cell);
  }

  /// The same cells under another type, for where upstream's declaration and its cells disagree.
  public Column<T> declaredAs(String otherType, String otherFormat) {
    return new Column<>(name, otherType, otherFormat, description, priority, cell);
  }

  public Column<T> declaredAs(String otherType) {
    return declaredAs(otherType, format);
  }

  /// The same column for another form of the object.
  public <U> Column<U> of(Function<U, T> convert) {
    return new Column<>(
        name,
        type,
        format,
        description,
        priority,
        (other, now) -> cell.apply(convert.apply(other), now));
  }

  /// `<none>` for an empty text, as tables show it.
  public static String orNone(String text) {
    return text.isEmpty() ? "<none>" : text;
  }
}
