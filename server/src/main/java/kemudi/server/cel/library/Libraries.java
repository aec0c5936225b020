package kemudi.server.cel.library;

import dev.cel.runtime.CelFunctionBinding;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// The list of Kubernetes' libraries.
public final class Libraries {
  private Libraries() {}

  public static Functions all() {
    Functions functions = new Functions();
    ListFunctions.addTo(functions);
    Patterns.addTo(functions);
    Url.addTo(functions);
    Addresses.addTo(functions);
    Quantities.addTo(functions);
    NamedFormat.addTo(functions);
    Semver.addTo(functions);
    return functions;
  }

  /// The standard functions that are bound anew: equality, which must know sets, and `matches`,
  /// which would compile its pattern on each call.
  public static List<CelFunctionBinding> replacements() {
    return Stream.of(
            CelFunctionBinding.fromOverloads(
                "_==_",
                CelFunctionBinding.from("equals", Object.class, Object.class, Equality::holds)),
            CelFunctionBinding.fromOverloads(
                "_!=_",
                CelFunctionBinding.from(
                    "not_equals", Object.class, Object.class, (a, b) -> !Equality.holds(a, b))),
            CelFunctionBinding.fromOverloads(
                "matches",
                CelFunctionBinding.from("matches", String.class, String.class, Patterns::isFound),
                CelFunctionBinding.from(
                    "matches_string", String.class, String.class, Patterns::isFound)))
        .flatMap(Set::stream)
        .toList();
  }
}
