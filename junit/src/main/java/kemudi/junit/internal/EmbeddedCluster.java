package kemudi.junit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.concurrent.GlobalEventExecutor;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import kemudi.model.api.core.Node;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.http.EventLoops;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.model.workload.StatusConditions;
import kemudi.node.simulated.SimulatedNodes;
import kemudi.server.ControlPlane;
import kemudi.server.auth.User;
import kemudi.server.context.ServerConfig;

/// One server with its simulated nodes, and the threads and the folder that they use.
public final class EmbeddedCluster implements AutoCloseable {
  /// For the endpoints of Service `kubernetes`, which may not be loopback. RFC 5737 sets it aside.
  private static final IpAddress ADDRESS = IpAddress.parse("192.0.2.1");

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Lifecycle parts = new Lifecycle();
  private final URI url;
  private final Path kubeconfig;
  private final String kubeconfigText;
  private final Client client;
  private final SimulatedNodes nodes;

  /// Returns once the API answers.
  public EmbeddedCluster() {
    try (var _ = new Rehearsal()) {
      Path folder = Files.createTempDirectory("kemudi-");
      parts.own(() -> SafeFiles.deleteTree(folder));
      parts.own(EmbeddedCluster::dismissNettysThread);
      SystemTimers timers = parts.own(new SystemTimers());
      Vertx vertx = parts.own(new EventLoops()).vertx();
      ServerConfig config = ServerConfig.embeddedIn(Layout.under(folder), ADDRESS);
      ControlPlane server = parts.start(new ControlPlane(config, timers, vertx));
      url = URI.create("https://" + IpAddress.LOOPBACK + ":" + server.port());
      Identity admin = server.authority().client(Subject.of("admin", User.MASTERS));
      kubeconfigText = kubeconfig(url, admin);
      kubeconfig = Files.writeString(folder.resolve("kubeconfig"), kubeconfigText);
      client = server.client(User.API_SERVER, "kemudi");
      nodes =
          parts.own(
              new SimulatedNodes(
                  name -> server.client(User.node(name), "kubelet"),
                  config.network(),
                  timers,
                  vertx,
                  folder));
    } catch (IOException e) {
      parts.close();
      throw new UncheckedIOException(
          "Cannot write the cluster's kubeconfig. Check that java.io.tmpdir names a writable folder.",
          e);
    } catch (RuntimeException e) {
      parts.close();
      throw e;
    }
  }

  private static String kubeconfig(URI url, Identity admin) {
    return """
        apiVersion: v1
        kind: Config
        current-context: kemudi
        contexts:
        - name: kemudi
          context: {cluster: kemudi, user: admin, namespace: default}
        clusters:
        - name: kemudi
          cluster:
            server: %s
            certificate-authority-data: %s
        users:
        - name: admin
          user:
            client-certificate-data: %s
            client-key-data: %s
        """
        .formatted(
            url, base64(admin.authority()), base64(admin.certificate()), base64(admin.key()));
  }

  private static String base64(String pem) {
    return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
  }

  public URI url() {
    return url;
  }

  public Path kubeconfig() {
    return kubeconfig;
  }

  public String kubeconfigText() {
    return kubeconfigText;
  }

  public SimulatedNodes nodes() {
    return nodes;
  }

  /// Switches nodes on, and returns once pods can be scheduled to them all.
  public void addNodes(List<String> names, Map<String, String> labels) {
    for (String name : names) {
      if (nodes.names().contains(name)) {
        throw new IllegalArgumentException("Simulated node " + name + " is already running");
      }
      label(name, labels);
      nodes.add(name);
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (String name : names) {
      while (client
          .find(Node.TYPE, ObjectKey.cluster(name))
          .filter(EmbeddedCluster::takesPods)
          .isEmpty()) {
        if (System.nanoTime() - deadline > 0) {
          throw new IllegalStateException(
              "Simulated node "
                  + name
                  + " is not Ready after "
                  + PATIENCE.toSeconds()
                  + " s. Run with -Dkemudi.log=debug to see why.");
        }
        LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
      }
    }
  }

  /// As an administrator, since a node may not give itself a label such as that of a role.
  private void label(String name, Map<String, String> labels) {
    Node node =
        Node.TYPE
            .named(ObjectKey.cluster(name))
            .editMetadata(metadata -> metadata.withLabels(labels));
    try {
      if (client.find(Node.TYPE, node.key()).isEmpty()) {
        client.create(node);
      } else {
        client.patch(Node.TYPE, node.key(), PatchType.MERGE, node.json());
      }
    } catch (ApiException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static boolean takesPods(Node node) {
    return StatusConditions.isTrue(node, "Ready")
        && node.spec().taints().stream()
            .noneMatch(
                taint ->
                    taint.key().equals("node.kubernetes.io/not-ready")
                        || taint.key().equals("node.kubernetes.io/unreachable"));
  }

  /// Netty announces the end of event loops on a shared thread, which then idles for a second. An
  /// interrupt ends that wait; with other work to do, the thread carries on.
  private static void dismissNettysThread() throws InterruptedException, ExecutionException {
    Thread shared =
        GlobalEventExecutor.INSTANCE
            .submit(
                () -> {
                  Thread.currentThread().interrupt();
                  return Thread.currentThread();
                })
            .get();
    shared.join(Duration.ofMillis(100));
  }

  @Override
  public void close() {
    parts.close();
  }
}
