package kemudi.node.registry;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Layout;
import kemudi.model.http.HttpListener;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.pki.Identity;
import kemudi.node.context.Needs;
import kemudi.node.context.NodeContext;
import kemudi.node.registry.access.Access;
import kemudi.node.registry.api.DistributionApi;
import kemudi.node.registry.api.LoginDoor;
import kemudi.node.registry.api.SecretDoor;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.store.Collected;
import kemudi.node.registry.store.DiskStore;
import kemudi.node.registry.store.Limits;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The registry as one part of a node. It has two ports: the public one, and a private one on
/// loopback through which the runtime pulls. Pods therefore start whatever happens to port 5000.
public final class Registry implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(Registry.class);
  private static final Duration COLLECT_EVERY = Duration.ofHours(1);
  private static final Duration RETRY_PORT = Duration.ofSeconds(5);

  private enum Chore {
    MIRRORS,
    PORT,
    GARBAGE
  }

  private final NodeContext context;
  private final DiskStore store;
  private final Access access;
  private final String secret = UUID.randomUUID().toString();
  private final HttpListener privatePort;
  private final PublicPort publicPort;
  private final Informer<Node> nodes;
  private final WorkQueue<Chore> chores;
  private volatile boolean yielded;
  private boolean portRefused;

  /// `serving` must be valid for this node and for [RegistryHosts#commonNames].
  public Registry(NodeContext context, Identity serving) {
    this(context, serving, IpAddress.ANY, Ports.REGISTRY);
  }

  Registry(NodeContext context, Identity serving, IpAddress address, int port) {
    this.context = context;
    this.store =
        new DiskStore(
            context.layout().data().resolve("registry"), Limits.DEFAULT, context.timers());
    this.access = new Access(store, context.client(), context.timers());
    DistributionApi api = new DistributionApi(store, access, this::changed);
    this.privatePort =
        new HttpListener(
            "the runtime's pulls",
            context.vertx(),
            HttpListener.plain(IpAddress.LOOPBACK, 0),
            api.behind(new SecretDoor(secret)));
    this.publicPort =
        new PublicPort(context.vertx(), address, port, serving, api.behind(new LoginDoor(access)));
    this.nodes = context.informers().of(Node.TYPE);
    this.chores = new WorkQueue<>("registry", context.timers());
  }

  public static Needs needs() {
    return new Needs(List.of(), List.of(new Needs.Port(Ports.REGISTRY, "the registry")));
  }

  /// The folder that containerd takes as its registry `config_path`.
  public static Path hostsFolder(Layout layout) {
    return layout.run().resolve("registry-hosts");
  }

  /// Why a pod of this namespace may not use an image; nothing for an image from outside. Ask
  /// before each container is made, also of an image that the runtime has. It may call the API
  /// server.
  public Optional<String> refusal(String namespace, String image) {
    ImageName name;
    try {
      name = ImageName.parse(image);
    } catch (RegistryError e) {
      // The runtime may read such a name more kindly than we do, so ours are not let through.
      return isOurs(image.replaceFirst("/.*", "")) ? Optional.of(e.getMessage()) : Optional.empty();
    }
    try {
      boolean fromPod =
          yielded
              && RegistryHosts.LOOPBACK.contains(name.host())
              && store.find(name.path()).isEmpty();
      return isOurs(name.host()) && !fromPod
          ? access.refusal(namespace, name.path())
          : Optional.empty();
    } catch (IOException | RegistryError e) {
      return Optional.of(
          "cannot tell whether namespace "
              + namespace
              + " may use "
              + image
              + ": "
              + e.getMessage());
    }
  }

  private boolean isOurs(String host) {
    return host.endsWith(":" + Ports.REGISTRY)
        && RegistryHosts.of(context, nodes.list()).contains(host);
  }

  @Override
  public void start() {
    store.open();
    privatePort.start();
    writeMirrors();
    chores.addAfter(Chore.GARBAGE, COLLECT_EVERY);
    settlePort().delay().ifPresent(delay -> chores.addAfter(Chore.PORT, delay));
    nodes.onEvent(
        (before, after) -> {
          if (before == null
              || after == null
              || !before.status().addresses().equals(after.status().addresses())) {
            chores.add(Chore.MIRRORS);
          }
        });
    context
        .pods()
        .onChange(
            pod -> {
              if (wantsPort(pod)) {
                chores.add(Chore.PORT);
              }
            });
    chores.serve(
        2,
        chore ->
            switch (chore) {
              case MIRRORS -> writeMirrors();
              case PORT -> settlePort();
              case GARBAGE -> collectGarbage();
            });
  }

  /// The public port's number, while the registry has it.
  OptionalInt port() {
    return publicPort.port();
  }

  /// An imported image must be pullable as soon as its push is acknowledged.
  private void changed(RepositoryName repository) {
    if (repository.outsideHost().isPresent()) {
      writeMirrors();
    }
  }

  private synchronized Next writeMirrors() {
    Path folder = hostsFolder(context.layout());
    try {
      Set<String> outside =
          store.repositories().stream()
              .flatMap(each -> each.name().outsideHost().stream())
              .collect(Collectors.toSet());
      new Mirrors(folder, privatePort.port(), secret)
          .apply(
              RegistryHosts.of(context, nodes.list()),
              outside,
              yielded ? RegistryHosts.LOOPBACK : Set.of());
      return Next.DONE;
    } catch (IOException e) {
      throw new Problem(
          "registry-unwritable",
          "The registry cannot write to " + folder + ": " + e,
          "Make it a folder that can be written, on a disk with free space.",
          e);
    }
  }

  /// Listens on the public port unless a pod asks for it. A port that is taken does not stop the
  /// node: its holder may be a pod that outlived the last daemon.
  private Next settlePort() {
    Optional<Pod> claimant = context.pods().list().stream().filter(Registry::wantsPort).findFirst();
    if (claimant.isPresent() != yielded) {
      yielded = claimant.isPresent();
      chores.add(Chore.MIRRORS);
      claimant.ifPresent(
          pod ->
              context
                  .events()
                  .normal(
                      pod.reference(),
                      "RegistryPortYielded",
                      "The built-in registry leaves port "
                          + Ports.REGISTRY
                          + " of node "
                          + context.name()
                          + " to this pod; images named localhost:"
                          + Ports.REGISTRY
                          + " are pulled from the pod"));
    }
    if (yielded) {
      publicPort.close();
      return Next.DONE;
    }
    try {
      publicPort.open();
      portRefused = false;
      return Next.DONE;
    } catch (Problem e) {
      if (!portRefused) {
        LOG.warn("{}", e.getMessage());
      }
      portRefused = true;
      return Next.after(RETRY_PORT);
    }
  }

  private static boolean wantsPort(Pod pod) {
    return !Set.of("Succeeded", "Failed").contains(pod.status().phase())
        && Stream.concat(pod.spec().initContainers().stream(), pod.spec().containers().stream())
            .flatMap(container -> container.ports().stream())
            .anyMatch(
                port ->
                    port.hostPort() == Ports.REGISTRY
                        && Set.of("", "TCP").contains(port.protocol()));
  }

  /// Untagged manifests stay, because a pod or a rollback may name one by its digest.
  private Next collectGarbage() {
    try {
      Collected done = store.collectGarbage(_ -> true);
      if (done.freedBytes() > 0) {
        LOG.info("the registry freed {} bytes", done.freedBytes());
      }
    } catch (IOException e) {
      LOG.warn("the registry could not collect its garbage: {}", e.toString());
    }
    return Next.after(COLLECT_EVERY);
  }

  @Override
  public void close() {
    chores.close();
    publicPort.close();
    privatePort.close();
  }
}
