package kemudi.server.cel;

import dev.cel.common.types.CelType;
import dev.cel.common.types.OptionalType;
import java.util.Optional;

/// A value that may be absent.
record OptionalShape(Shape present) implements Shape {
  @Override
  public CelType type() {
    return OptionalType.create(present.type());
  }

  @Override
  public Object value(Object given) {
    return ((Optional<?>) given).map(present::value);
  }

  @Override
  public Shape member(String name) {
    return present.member(name);
  }

  @Override
  public Shape element() {
    return present.element();
  }

  @Override
  public long largestSize() {
    return present.largestSize();
  }

  @Override
  public Optional<CelType> objectType(String name) {
    return present.objectType(name);
  }
}
