package kemudi.server.cel.library;

import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.runtime.CelFunctionBinding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/// Gathers functions, each with its signature and its code. The code reports a bad argument by
/// throwing an [IllegalArgumentException].
@SuppressWarnings("Immutable") // the library asks for immutable code, which a lambda cannot declare
public final class Functions {
  private record Overload(CelOverloadDecl declaration, CelFunctionBinding binding) {}

  private final Map<String, List<Overload>> byName = new LinkedHashMap<>();

  /// `name(a)`
  public <A, R> Functions global(String name, Type<A> a, Type<R> result, Function<A, R> code) {
    return add(name, false, List.of(a), result, given -> code.apply(a.values().cast(given[0])));
  }

  /// `a.name()`
  public <A, R> Functions member(String name, Type<A> a, Type<R> result, Function<A, R> code) {
    return add(name, true, List.of(a), result, given -> code.apply(a.values().cast(given[0])));
  }

  /// `a.name(b)`
  public <A, B, R> Functions member(
      String name, Type<A> a, Type<B> b, Type<R> result, BiFunction<A, B, R> code) {
    return add(
        name,
        true,
        List.of(a, b),
        result,
        given -> code.apply(a.values().cast(given[0]), b.values().cast(given[1])));
  }

  /// Any other form.
  public Functions add(
      String name,
      boolean isMember,
      List<Type<?>> parameters,
      Type<?> result,
      Function<Object[], Object> code) {
    List<Overload> overloads = byName.computeIfAbsent(name, _ -> new ArrayList<>());
    List<CelType> types = parameters.stream().map(Type::declared).toList();
    String id = name + types.stream().map(CelType::name).toList() + overloads.size();
    overloads.add(
        new Overload(
            isMember
                ? CelOverloadDecl.newMemberOverload(id, result.declared(), types)
                : CelOverloadDecl.newGlobalOverload(id, result.declared(), types),
            CelFunctionBinding.from(
                id, parameters.stream().<Class<?>>map(Type::values).toList(), code::apply)));
    return this;
  }

  /// `isLessThan`, `isGreaterThan` and `compareTo`.
  <T extends Comparable<T>> Functions ordering(Type<T> type) {
    return member("isLessThan", type, type, Type.BOOL, (a, b) -> a.compareTo(b) < 0)
        .member("isGreaterThan", type, type, Type.BOOL, (a, b) -> a.compareTo(b) > 0)
        .member("compareTo", type, type, Type.INT, (a, b) -> (long) Integer.signum(a.compareTo(b)));
  }

  /// A function that reads a text, and one that says whether it could.
  <T> Functions reading(String name, String test, Type<T> type, Function<String, T> read) {
    return global(name, Type.STRING, type, read)
        .global(test, Type.STRING, Type.BOOL, text -> succeeds(() -> read.apply(text)));
  }

  static boolean succeeds(java.util.function.Supplier<?> attempt) {
    try {
      return attempt.get() != null;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  public List<CelFunctionDecl> declarations() {
    return byName.entrySet().stream()
        .map(
            each ->
                CelFunctionDecl.newFunctionDeclaration(
                    each.getKey(), each.getValue().stream().map(Overload::declaration).toList()))
        .toList();
  }

  public List<CelFunctionBinding> bindings() {
    return byName.entrySet().stream()
        .flatMap(
            each ->
                CelFunctionBinding.fromOverloads(
                    each.getKey(), each.getValue().stream().map(Overload::binding).toList())
                    .stream())
        .toList();
  }
}
