package kemudi.junit;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/// Carries out [KemudiTest], with only those parts of JUnit that 5 and 6 have in common.
final class KemudiExtension
    implements BeforeAllCallback,
        BeforeEachCallback,
        AfterEachCallback,
        AfterAllCallback,
        ParameterResolver {
  /// The class or test whose end is that of a cluster.
  private record Owner(ExtensionContext context, int nodes) {}

  /// The fields that were filled for one class or test. They are emptied with its end, because an
  /// instance may serve several tests, and a static field several classes.
  private record Filled(List<Runnable> undo) {}

  @Override
  public void beforeAll(ExtensionContext context) {
    fill(context, context.getRequiredTestClass(), null);
    if (context.getTestInstance().isPresent() && owner(context).isPresent()) {
      fill(context, context.getRequiredTestClass(), context.getRequiredTestInstance());
    }
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    for (Object instance : context.getRequiredTestInstances().getAllInstances()) {
      fill(context, instance.getClass(), instance);
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return injection(parameter).isPresent();
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return injection(parameter).orElseThrow().from(cluster(context, parameter.getParameter()));
  }

  private static Optional<Injection> injection(ParameterContext parameter) {
    return Injection.askedBy(parameter.getParameter(), parameter.getParameter().getType());
  }

  /// Fills the fields of an instance, or without one the static fields.
  private static void fill(ExtensionContext context, Class<?> type, @Nullable Object instance) {
    List<Field> fields =
        ReflectionSupport.findFields(
            type,
            field ->
                Modifier.isStatic(field.getModifiers()) == (instance == null)
                    && !Modifier.isFinal(field.getModifiers()),
            HierarchyTraversalMode.TOP_DOWN);
    for (Field field : fields) {
      Injection.askedBy(field, field.getType())
          .filter(_ -> read(field, instance) == null)
          .ifPresent(
              injection -> {
                write(field, instance, injection.from(cluster(context, field)));
                filled(context).undo().add(() -> write(field, instance, null));
              });
    }
  }

  private static @Nullable Object read(Field field, @Nullable Object instance) {
    try {
      field.setAccessible(true);
      return field.get(instance);
    } catch (IllegalAccessException e) {
      throw new ExtensionConfigurationException("Cannot read " + field, e);
    }
  }

  private static void write(Field field, @Nullable Object instance, @Nullable Object value) {
    try {
      field.set(instance, value);
    } catch (IllegalAccessException e) {
      throw new ExtensionConfigurationException("Cannot set " + field, e);
    }
  }

  /// Follows the nearest annotation. There is none outside a test if each test has its own cluster.
  private static Optional<Owner> owner(ExtensionContext asking) {
    for (ExtensionContext at = asking; at != null; at = at.getParent().orElse(null)) {
      KemudiTest wish =
          at.getElement()
              .flatMap(element -> AnnotationSupport.findAnnotation(element, KemudiTest.class))
              .orElse(null);
      if (wish != null) {
        return wish.clusterPerTest()
            ? asking.getTestMethod().map(_ -> new Owner(asking, wish.nodes()))
            : Optional.of(new Owner(at, wish.nodes()));
      }
    }
    return Optional.empty();
  }

  /// Starts the cluster when it is first asked for.
  private static KemudiCluster cluster(ExtensionContext context, AnnotatedElement asker) {
    Owner owner =
        owner(context)
            .orElseThrow(
                () ->
                    new ExtensionConfigurationException(
                        "With clusterPerTest there is no cluster outside a test, so none for "
                            + asker
                            + ". Use an instance field, or a parameter of the test or of @BeforeEach."));
    return kept(owner.context(), KemudiCluster.class, () -> KemudiCluster.start(owner.nodes()));
  }

  private static Filled filled(ExtensionContext context) {
    return kept(context, Filled.class, () -> new Filled(new ArrayList<>()));
  }

  /// JUnit's own method for this has different names in 5 and 6.
  private static <T> T kept(ExtensionContext context, Class<T> type, Supplier<T> first) {
    synchronized (context) {
      T value = store(context).get(type, type);
      if (value == null) {
        value = first.get();
        store(context).put(type, value);
      }
      return value;
    }
  }

  /// Under the context's id, because a store also shows what its parents hold.
  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(
        ExtensionContext.Namespace.create(KemudiExtension.class, context.getUniqueId()));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    end(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    end(context);
  }

  private static void end(ExtensionContext context) {
    if (store(context).remove(Filled.class) instanceof Filled(List<Runnable> undo)) {
      undo.forEach(Runnable::run);
    }
    if (store(context).remove(KemudiCluster.class) instanceof KemudiCluster cluster) {
      cluster.close();
    }
  }
}
