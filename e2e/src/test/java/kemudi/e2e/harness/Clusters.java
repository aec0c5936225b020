package kemudi.e2e.harness;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/// Gives tests their hosts and clusters, and shows the daemons' logs when one fails. JUnit closes
/// what is in a store: a test's own hosts when it ends, the shared ones when their JVM's last test
/// does.
public final class Clusters
    implements BeforeAllCallback, ParameterResolver, AfterTestExecutionCallback {
  private static final Namespace OURS = Namespace.create(Clusters.class);
  private static final Optional<String> OTHER_CLUSTER =
      Optional.ofNullable(System.getenv("E2E_KUBECONFIG"));

  /// The keys under which hosts are kept.
  private enum Hosts {
    OWN,
    SHARED_CLUSTER,
    SHARED_TRIO,
    SHARED_API
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    if (OTHER_CLUSTER.isEmpty()) {
      shared(context)
          .computeIfAbsent(
              Checkout.class,
              _ -> {
                Checkout.build();
                return "built";
              });
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return List.of(Kubectl.class, Cluster.class, Trio.class, Testnet.class)
        .contains(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    if (type == Kubectl.class) {
      return newNamespace(context);
    }
    org.junit.jupiter.api.Assumptions.assumeTrue(
        OTHER_CLUSTER.isEmpty(), "it needs hosts of its own, and E2E_KUBECONFIG is set");
    if (type == Testnet.class) {
      int size = parameter.findAnnotation(Testnet.Size.class).map(Testnet.Size::value).orElse(2);
      return hosts(context.getStore(OURS), Hosts.OWN, size);
    }
    if (type == Trio.class) {
      Testnet hosts = hosts(shared(context), Hosts.SHARED_TRIO, 4);
      return shared(context)
          .computeIfAbsent(Trio.class, _ -> startOn(hosts, () -> Trio.start(hosts)));
    }
    Testnet hosts = hosts(shared(context), Hosts.SHARED_CLUSTER, 1);
    return shared(context)
        .computeIfAbsent(Cluster.class, _ -> startOn(hosts, () -> Cluster.start(hosts)));
  }

  private static Kubectl newNamespace(ExtensionContext context) {
    Kubectl kubectl =
        OTHER_CLUSTER
            .map(Clusters::otherCluster)
            .orElseGet(() -> sharedApi(context))
            .inNewNamespace();
    AutoCloseable deletion =
        () ->
            kubectl.run(
                "delete", "namespace", kubectl.namespace(), "--wait=false", "--ignore-not-found");
    context.getStore(OURS).put(kubectl, deletion);
    return kubectl;
  }

  private static Kubectl otherCluster(String kubeconfig) {
    String prefix = requireNonNullElse(System.getenv("E2E_PREFIX"), "").strip();
    return new Kubectl(
        prefix.isEmpty() ? List.of() : List.of(prefix.split("\\s+", -1)), kubeconfig, "default");
  }

  private static Kubectl sharedApi(ExtensionContext context) {
    Testnet hosts = hosts(shared(context), Hosts.SHARED_API, 1);
    shared(context)
        .computeIfAbsent(
            Kubectl.class,
            _ -> startOn(hosts, () -> hosts.host(1).kemudi("up", "--no-node").output()));
    return hosts.host(1).kubectl();
  }

  private static <T> T startOn(Testnet hosts, Supplier<T> start) {
    try {
      return start.get();
    } catch (AssertionError e) {
      throw new IllegalStateException(e.getMessage() + "\n" + hosts.logs(), e);
    }
  }

  private static Testnet hosts(Store store, Hosts key, int size) {
    return store.computeIfAbsent(key, _ -> new Testnet(size), Testnet.class);
  }

  private static Store shared(ExtensionContext context) {
    return context.getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, OURS);
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    if (context.getExecutionException().isPresent()) {
      Store store = context.getStore(OURS);
      List<Hosts> used =
          store.get(Hosts.OWN) != null
              ? List.of(Hosts.OWN)
              : List.of(Hosts.SHARED_CLUSTER, Hosts.SHARED_TRIO, Hosts.SHARED_API);
      used.stream()
          .map(key -> store.get(key, Testnet.class))
          .filter(Objects::nonNull)
          .forEach(
              hosts ->
                  System.err.println(
                      "Logs after " + context.getDisplayName() + ":\n" + hosts.logs()));
    }
  }
}
