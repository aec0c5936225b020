package kemudi.server.cel.library;

import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import java.util.List;
import java.util.Optional;

/// A type as the checker knows it, with the class of its values.
public record Type<T>(CelType declared, Class<T> values) {
  public static final Type<Boolean> BOOL = new Type<>(SimpleType.BOOL, Boolean.class);
  public static final Type<Long> INT = new Type<>(SimpleType.INT, Long.class);
  public static final Type<Double> DOUBLE = new Type<>(SimpleType.DOUBLE, Double.class);
  public static final Type<String> STRING = new Type<>(SimpleType.STRING, String.class);

  /// A type whose values expressions can only compare and pass to functions.
  public static <T> Type<T> opaque(String name, Class<T> values) {
    return new Type<>(OpaqueType.create(name), values);
  }

  @SuppressWarnings("unchecked") // a class literal cannot have a type argument
  public Type<List<T>> list() {
    return new Type<>(ListType.create(declared), (Class<List<T>>) (Class<?>) List.class);
  }

  @SuppressWarnings("unchecked") // a class literal cannot have a type argument
  public Type<Optional<T>> optional() {
    return new Type<>(
        OptionalType.create(declared), (Class<Optional<T>>) (Class<?>) Optional.class);
  }
}
