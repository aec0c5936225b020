package kemudi.server.cel;

import dev.cel.common.CelOptions;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import dev.cel.runtime.CelStandardFunctions;
import dev.cel.runtime.CelStandardFunctions.StandardFunction;
import java.util.List;
import kemudi.server.cel.library.Functions;
import kemudi.server.cel.library.Libraries;

/// The options and libraries that every expression gets. Initializing this class loads CEL.
final class Language {
  private static final CelOptions OPTIONS =
      CelOptions.current()
          .enablePrattParser(true)
          .enableHeterogeneousNumericComparisons(true)
          .build();
  private static final Functions KUBERNETES = Libraries.all();

  /// Runs every expression that calls no function of its caller's.
  static final CelRuntime RUNTIME = runtime(List.of());

  private Language() {}

  static CelCompilerBuilder compiler(List<Functions> extra) {
    CelCompilerBuilder builder =
        CelCompilerFactory.standardCelCompilerBuilder()
            .setOptions(OPTIONS)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addLibraries(
                CelExtensions.optional(),
                CelExtensions.strings(),
                CelExtensions.sets(),
                CelExtensions.lists(),
                CelExtensions.comprehensions())
            .addFunctionDeclarations(KUBERNETES.declarations());
    extra.forEach(functions -> builder.addFunctionDeclarations(functions.declarations()));
    return builder;
  }

  static CelRuntime runtime(List<Functions> extra) {
    var builder =
        CelRuntimeFactory.plannerRuntimeBuilder()
            .setOptions(OPTIONS)
            .setStandardFunctions(
                CelStandardFunctions.newBuilder()
                    .excludeFunctions(
                        StandardFunction.EQUALS,
                        StandardFunction.NOT_EQUALS,
                        StandardFunction.MATCHES)
                    .build())
            .addLibraries(
                CelExtensions.optional(),
                CelExtensions.strings(),
                CelExtensions.sets(),
                CelExtensions.lists(),
                CelExtensions.comprehensions())
            .addFunctionBindings(Libraries.replacements())
            .addFunctionBindings(KUBERNETES.bindings());
    extra.forEach(functions -> builder.addFunctionBindings(functions.bindings()));
    return builder.build();
  }
}
