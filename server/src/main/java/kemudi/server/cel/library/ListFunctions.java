package kemudi.server.cel.library;

import com.google.common.primitives.UnsignedLong;
import dev.cel.common.types.TypeParamType;
import dev.cel.common.values.CelByteString;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Order, sums and searches in lists.
final class ListFunctions {
  private ListFunctions() {}

  static void addTo(Functions functions) {
    Type<Object> item = new Type<>(TypeParamType.create("T"), Object.class);
    // A search in a value of unknown type is always sent here, even if the value is a string.
    Type<Object> searched = new Type<>(item.list().declared(), Object.class);
    functions
        .member(
            "isSorted",
            item.list(),
            Type.BOOL,
            list ->
                IntStream.range(1, list.size())
                    .allMatch(i -> compare(list.get(i - 1), list.get(i)) <= 0))
        .member(
            "min",
            item.list(),
            item,
            list -> list.stream().min(ListFunctions::compare).orElseThrow(() -> empty("min")))
        .member(
            "max",
            item.list(),
            item,
            list -> list.stream().max(ListFunctions::compare).orElseThrow(() -> empty("max")))
        .member(
            "sum", item.list(), item, list -> list.stream().reduce(ListFunctions::plus).orElse(0L))
        .member(
            "indexOf",
            searched,
            item,
            Type.INT,
            (list, wanted) -> (long) places(list, wanted).findFirst().orElse(-1))
        .member(
            "lastIndexOf",
            searched,
            item,
            Type.INT,
            (list, wanted) -> (long) places(list, wanted).max().orElse(-1));
  }

  private static IntStream places(Object searched, Object wanted) {
    return switch (searched) {
      case List<?> list ->
          IntStream.range(0, list.size()).filter(i -> Equality.holds(list.get(i), wanted));
      case String text when wanted instanceof String part ->
          IntStream.of(text.indexOf(part), text.lastIndexOf(part))
              .filter(i -> i >= 0)
              .map(i -> text.codePointCount(0, i));
      default -> throw new IllegalArgumentException("no such overload");
    };
  }

  private static int compare(Object left, Object right) {
    return switch (left) {
      case Long a when right instanceof Long b -> a.compareTo(b);
      case Number a when right instanceof Number b ->
          Double.compare(a.doubleValue(), b.doubleValue());
      case String a when right instanceof String b -> a.compareTo(b);
      case Boolean a when right instanceof Boolean b -> a.compareTo(b);
      case Duration a when right instanceof Duration b -> a.compareTo(b);
      case Instant a when right instanceof Instant b -> a.compareTo(b);
      case CelByteString a when right instanceof CelByteString b ->
          Arrays.compareUnsigned(a.toByteArray(), b.toByteArray());
      default -> throw new IllegalArgumentException("no such overload");
    };
  }

  private static Object plus(Object left, Object right) {
    return switch (left) {
      case Long a when right instanceof Long b -> Math.addExact(a, b);
      case UnsignedLong a when right instanceof UnsignedLong b -> a.plus(b);
      case Number a when right instanceof Number b -> a.doubleValue() + b.doubleValue();
      case Duration a when right instanceof Duration b -> a.plus(b);
      default -> throw new IllegalArgumentException("no such overload");
    };
  }

  private static IllegalArgumentException empty(String function) {
    return new IllegalArgumentException(function + " called on empty list");
  }
}
