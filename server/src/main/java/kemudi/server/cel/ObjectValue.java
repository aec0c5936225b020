package kemudi.server.cel;

import dev.cel.common.types.CelType;
import dev.cel.common.values.StructValue;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import kemudi.server.cel.library.Equality;
import org.jspecify.annotations.Nullable;

/// An object with declared fields, each of which is read when an expression asks for it.
@SuppressWarnings("Immutable") // what it reads from is
final class ObjectValue extends StructValue<String, ObjectValue> {
  private final CelType type;
  private final Set<String> names;
  private final Function<String, Optional<Object>> fields;

  ObjectValue(CelType type, Set<String> names, Function<String, Optional<Object>> fields) {
    this.type = type;
    this.names = names;
    this.fields = fields;
  }

  @Override
  public ObjectValue value() {
    return this;
  }

  @Override
  public boolean isZeroValue() {
    return names.stream().allMatch(name -> find(name).isEmpty());
  }

  @Override
  public CelType celType() {
    return type;
  }

  @Override
  public Object select(String name) {
    return find(name).orElseThrow(() -> new IllegalArgumentException("no such key: " + name));
  }

  @Override
  public Optional<Object> find(String name) {
    return fields.apply(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ObjectValue that
        && names.equals(that.names)
        && names.stream().allMatch(name -> Equality.holds(find(name), that.find(name)));
  }

  @Override
  public int hashCode() {
    return names.stream().mapToInt(name -> Equality.hash(find(name))).sum();
  }
}
