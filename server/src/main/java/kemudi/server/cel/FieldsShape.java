package kemudi.server.cel;

import com.google.common.collect.ImmutableSet;
import dev.cel.common.types.CelType;
import dev.cel.common.types.StructType;
import java.util.Map;
import java.util.Optional;

/// An object whose fields the caller supplies one by one.
record FieldsShape(String name, Map<String, Shape> fields) implements Shape {
  @Override
  @SuppressWarnings("Immutable") // the map is an unmodifiable copy
  public CelType type() {
    return StructType.create(
        name,
        ImmutableSet.copyOf(fields.keySet()),
        field -> Optional.ofNullable(fields.get(field)).map(Shape::type));
  }

  @Override
  public Object value(Object given) {
    Map<?, ?> values = (Map<?, ?>) given;
    return new ObjectValue(
        type(),
        fields.keySet(),
        field -> Optional.ofNullable(values.get(field)).map(member(field)::value));
  }

  @Override
  public Shape member(String field) {
    return fields.getOrDefault(field, DYNAMIC);
  }

  @Override
  public Optional<CelType> objectType(String wanted) {
    return wanted.equals(name)
        ? Optional.of(type())
        : fields.values().stream().flatMap(field -> field.objectType(wanted).stream()).findFirst();
  }
}
