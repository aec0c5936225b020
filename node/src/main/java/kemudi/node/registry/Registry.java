package kemudi.node.registry;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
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
import kemudi.model.perimeter.Perimeter;
import kemudi.model.pki.Identity;
import kemudi.model.settings.CertificateFiles;
import kemudi.model.settings.Exposure;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.model.workload.PodFacts;
import kemudi.node.context.Needs;
import kemudi.node.context.NodeContext;
import kemudi.node.registry.access.Verdict;
import kemudi.node.registry.api.LoginDoor;
import kemudi.node.registry.api.SecretDoor;
import kemudi.node.registry.depot.Depot;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The registry as one part of a node. It has two ports: the public one, and a private one on
/// loopback through which the runtime pulls. Pods therefore start whatever happens to port 5000.
public final class Registry implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(Registry.class);
  private static final Duration REREAD_CERTIFICATE = Duration.ofMinutes(1);
  private static final Duration RETRY_PORT = Duration.ofSeconds(5);

  private enum Chore {
    MIRRORS,
    PORT,
    CERTIFICATE
  }

  private final NodeContext context;
  private final Depot depot;
  private final Grants grants;
  private final Certificates certificates;
  private final Informer<ConfigMap> settings;
  private final Set<String> outsideHosts = ConcurrentHashMap.newKeySet();
  private final Set<String> standIns = ConcurrentHashMap.newKeySet();
  private final String secret = UUID.randomUUID().toString();
  private final HttpListener privatePort;
  private final PublicPort publicPort;
  private final Informer<Node> nodes;
  private final WorkQueue<Chore> chores;
  private volatile boolean yielded;
  private boolean portRefused;

  /// `serving` must be valid for this node and for [RegistryHosts#commonNames]. `evict` takes an
  /// image out of the runtime's cache.
  public Registry(NodeContext context, Identity serving, Depot depot, Consumer<String> evict) {
    this(context, serving, depot, evict, IpAddress.ANY, Ports.REGISTRY);
  }

  Registry(
      NodeContext context,
      Identity serving,
      Depot depot,
      Consumer<String> evict,
      IpAddress address,
      int port) {
    this.context = context;
    this.depot = depot;
    this.grants = new Grants(context.layout().data().resolve("image-grants.json"), evict);
    this.certificates = new Certificates(context.vertx(), serving);
    this.settings = Settings.informer(context.informers());
    this.privatePort =
        new HttpListener(
            "the runtime's pulls",
            context.vertx(),
            HttpListener.plain(IpAddress.LOOPBACK, 0),
            depot.behind(new SecretDoor(secret)));
    this.publicPort =
        new PublicPort(
            context.vertx(),
            address,
            port,
            certificates,
            depot.behind(new LoginDoor()),
            new Perimeter(Exposure::ofRegistry, context.informers(), context.network().pods()));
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

  /// Readies the runtime to pull an image, or says why a pod of this namespace may not use it. Ask
  /// before each container is made, also of an image that the runtime has. It may call the server.
  public Optional<String> refusal(String namespace, String image) {
    ImageName name;
    try {
      name = ImageName.parse(image);
    } catch (RegistryError e) {
      // The runtime may read such a name more kindly than we do, so ours are not let through.
      return isOurs(image.replaceFirst("/.*", "")) ? Optional.of(e.getMessage()) : Optional.empty();
    }
    if (!isOurs(name.host())) {
      prepareOutside(namespace, name);
      return Optional.empty();
    }
    // A name of one segment is shared for good, so most images need no question.
    return name.path().prefix().isEmpty() ? Optional.empty() : refusal(namespace, name, image);
  }

  private Optional<String> refusal(String namespace, ImageName name, String image) {
    try {
      Verdict verdict = depot.verdict(namespace, name.path());
      grants.note(namespace, name.path(), image, verdict);
      boolean fromPod =
          yielded && RegistryHosts.LOOPBACK.contains(name.host()) && !verdict.exists();
      return fromPod ? Optional.empty() : verdict.refusal();
    } catch (IOException | RegistryError e) {
      return name.path().prefix().equals(Optional.of(namespace))
              || grants.wasAllowed(namespace, name.path())
          ? Optional.empty()
          : Optional.of(
              "cannot tell whether namespace "
                  + namespace
                  + " may use "
                  + image
                  + ": "
                  + e.getMessage());
    }
  }

  private void prepareOutside(String namespace, ImageName name) {
    String host = name.host();
    boolean standIn = !standIns.contains(host) && isHeld(namespace, name);
    synchronized (this) { // so that nobody pulls between the note and the file
      boolean news = outsideHosts.add(host);
      news |= standIn && standIns.add(host);
      if (news) {
        chores.add(Chore.MIRRORS); // in case this write fails
        writeMirrors();
      }
    }
  }

  private boolean isHeld(String namespace, ImageName name) {
    try {
      return depot
          .verdict(
              namespace,
              new RepositoryName(RepositoryName.prefixFor(name.host()) + "/" + name.path()))
          .exists();
    } catch (IOException | RegistryError _) {
      return false; // the outside registry may still have it
    }
  }

  /// A repository that we hold, and how the runtime gets at it.
  public record Held(RepositoryName repository, int port, String secret) {
    @Override
    public String toString() {
      return repository.text();
    }
  }

  /// Where among our own a pod of this namespace would find an image or its stand-in. Empty if it
  /// may not use that.
  public Optional<Held> held(String namespace, ImageName name) throws IOException {
    if (yielded && RegistryHosts.LOOPBACK.contains(name.host())) {
      return Optional.empty();
    }
    RepositoryName repository =
        isOurs(name.host())
            ? name.path()
            : new RepositoryName(RepositoryName.prefixFor(name.host()) + "/" + name.path());
    Verdict verdict = depot.verdict(namespace, repository);
    return verdict.exists() && verdict.refusal().isEmpty()
        ? Optional.of(new Held(repository, privatePort.port(), secret))
        : Optional.empty();
  }

  private boolean isOff() {
    return Settings.current(settings).get(Setting.REGISTRY) == Provider.OTHER;
  }

  /// Every `HOST:5000` that means this registry.
  public Set<String> ownHosts() {
    return isOff() ? Set.of() : RegistryHosts.of(context, nodes.list());
  }

  private boolean isOurs(String host) {
    return host.endsWith(":" + Ports.REGISTRY) && ownHosts().contains(host);
  }

  @Override
  public void start() {
    grants.load();
    privatePort.start();
    writeMirrors();
    settings.onEvent((_, _) -> Stream.of(Chore.values()).forEach(chores::add));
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
              case CERTIFICATE -> followCertificate();
            });
  }

  /// The public port's number, while the registry has it.
  OptionalInt port() {
    return publicPort.port();
  }

  private synchronized Next writeMirrors() {
    Path folder = hostsFolder(context.layout());
    try {
      new Mirrors(folder, privatePort.port(), secret, Settings.current(settings))
          .apply(
              new Mirrors.Hosts(
                  ownHosts(),
                  yielded || isOff() ? RegistryHosts.LOOPBACK : Set.of(),
                  outsideHosts,
                  standIns));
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
    if (yielded || isOff()) {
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
    return PodFacts.holdsHostPort(pod, Ports.REGISTRY);
  }

  /// Reads the user's certificate again and again, because someone else renews it.
  private Next followCertificate() {
    Optional<CertificateFiles> files = Settings.current(settings).get(Setting.REGISTRY_CERTIFICATE);
    certificates.follow(files);
    return files.isPresent() ? Next.after(REREAD_CERTIFICATE) : Next.DONE;
  }

  @Override
  public void close() {
    chores.close();
    publicPort.close();
    privatePort.close();
  }
}
