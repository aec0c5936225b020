package kemudi.server.cel;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableList;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypeProvider;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerLibrary;
import dev.cel.extensions.CelExtensions;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.server.cel.library.Functions;

/// The variables and functions that an expression may name. It is immutable and thread-safe.
public final class Environment {
  private final Map<String, Shape> variables;
  private final List<Functions> functions;
  private final List<CelCompilerLibrary> macros;
  private final Supplier<CelRuntime> runtime;
  private final Supplier<CelCompiler> compiler = Suppliers.memoize(this::compiler);

  private Environment(
      Map<String, Shape> variables,
      List<Functions> functions,
      List<CelCompilerLibrary> macros,
      Supplier<CelRuntime> runtime) {
    this.variables = variables;
    this.functions = functions;
    this.macros = macros;
    this.runtime = runtime;
  }

  /// Kubernetes' libraries, and no variables.
  public static Environment standard() {
    return new Environment(Map.of(), List.of(), List.of(), () -> Language.RUNTIME);
  }

  /// Declares a variable, or declares it anew.
  public Environment with(String variable, Shape shape) {
    Map<String, Shape> more = new LinkedHashMap<>(variables);
    more.put(variable, shape);
    return new Environment(more, functions, macros, runtime);
  }

  /// Adds functions. That builds a runtime of its own, so keep the result and derive from it.
  public Environment with(Functions added) {
    List<Functions> more = Stream.concat(functions.stream(), Stream.of(added)).toList();
    return new Environment(
        variables, more, macros, Suppliers.memoize(() -> Language.runtime(more)));
  }

  /// Adds `cel.bind`, which Kubernetes offers to device selectors alone.
  public Environment withBindMacro() {
    return new Environment(variables, functions, List.of(CelExtensions.bindings()), runtime);
  }

  /// Parses and checks a text, or throws an [ExpressionException] that shows each mistake.
  public Expression compile(String text) {
    try {
      CelAbstractSyntaxTree tree = compiler.get().compile(text).getAst();
      Literals.check(tree);
      return new Expression(tree, runtime.get().createProgram(tree), variables);
    } catch (CelValidationException | CelEvaluationException | IllegalArgumentException e) {
      throw new ExpressionException(
          ExpressionException.Reason.COMPILATION, String.valueOf(e.getMessage()));
    }
  }

  private CelCompiler compiler() {
    var builder =
        Language.compiler(functions)
            .addLibraries(macros)
            .setTypeProvider(new Types(variables.values()));
    variables.forEach((name, shape) -> builder.addVar(name, shape.type()));
    return builder.build();
  }

  /// Finds the types of objects, of which a large schema has thousands, as they are asked for.
  @SuppressWarnings("Immutable") // shapes only remember what they have worked out
  private record Types(Collection<Shape> roots) implements CelTypeProvider {
    @Override
    public ImmutableCollection<CelType> types() {
      return ImmutableList.of();
    }

    @Override
    public Optional<CelType> findType(String name) {
      return roots.stream().flatMap(root -> root.objectType(name).stream()).findFirst();
    }
  }
}
