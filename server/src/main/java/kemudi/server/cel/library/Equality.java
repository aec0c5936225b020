package kemudi.server.cel.library;

import com.google.common.primitives.UnsignedLong;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What `==` means: numbers of any type by their value, and sets and keyed lists in any order.
public final class Equality {
  /// A list that knows whether its order matters.
  public interface Listed {
    boolean isOrdered();
  }

  /// Lets a hash table compare as `==` does.
  private record Key(Object value) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that && holds(value, that.value);
    }

    @Override
    public int hashCode() {
      return hash(value);
    }
  }

  private Equality() {}

  public static boolean holds(Object left, @Nullable Object right) {
    return switch (left) {
      case Number a when right instanceof Number b ->
          (a instanceof Double || b instanceof Double)
              ? a.doubleValue() == b.doubleValue()
              : a.longValue() == b.longValue()
                  && (a instanceof UnsignedLong == b instanceof UnsignedLong || a.longValue() >= 0);
      case List<?> a when right instanceof List<?> b ->
          a.size() == b.size()
              && ((isOrdered(a) && isOrdered(b))
                  ? IntStream.range(0, a.size()).allMatch(i -> holds(a.get(i), b.get(i)))
                  : keys(a).equals(keys(b)));
      case Map<?, ?> a when right instanceof Map<?, ?> b ->
          a.size() == b.size()
              && a.entrySet().stream()
                  .allMatch(entry -> holds(entry.getValue(), b.get(entry.getKey())));
      case Optional<?> a when right instanceof Optional<?> b ->
          (a.isPresent() && b.isPresent()) ? holds(a.get(), b.get()) : a.equals(b);
      default -> left.equals(right);
    };
  }

  /// A hash that agrees with [#holds].
  public static int hash(Object value) {
    return switch (value) {
      case Number number -> Long.hashCode(number.longValue());
      case List<?> list -> list.stream().mapToInt(Equality::hash).sum();
      case Map<?, ?> map -> hash(List.copyOf(map.values()));
      case Optional<?> optional -> optional.map(Equality::hash).orElse(0);
      default -> value.hashCode();
    };
  }

  private static boolean isOrdered(List<?> list) {
    return !(list instanceof Listed listed) || listed.isOrdered();
  }

  private static Set<Key> keys(List<?> list) {
    return list.stream().map(Key::new).collect(Collectors.toSet());
  }
}
