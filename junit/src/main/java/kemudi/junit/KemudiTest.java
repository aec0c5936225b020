package kemudi.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/// Gives a test class, or one test, a cluster of its own.
///
/// ```java
/// @KemudiTest(nodes = 1)
/// class MyOperatorTest {
///   @Test
///   void reconciles(KubernetesClient client) { ... }
/// }
/// ```
///
/// Parameters, and fields that are null, receive what their type asks for: a [KemudiCluster],
/// fabric8's `KubernetesClient` or `Config`, or with [Kubeconfig] a `Path` or a `String`. Nested
/// classes share the cluster, unless they carry this annotation themselves.
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(KemudiExtension.class)
public @interface KemudiTest {
  /// How many simulated nodes to start with, named `node-1` and so on. With none, pods stay
  /// Pending.
  int nodes() default 0;

  /// Whether each test of the class gets a new cluster, in place of one for them all.
  boolean clusterPerTest() default false;
}
