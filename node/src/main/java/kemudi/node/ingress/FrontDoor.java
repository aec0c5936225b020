package kemudi.node.ingress;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.api.core.Node;
import kemudi.model.client.PatchType;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.ingress.DoorReport;
import kemudi.model.ingress.SiteMirror;
import kemudi.model.ingress.Sites;
import kemudi.model.ingress.Source;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Identity;
import kemudi.node.context.Needs;
import kemudi.node.context.NodeContext;
import kemudi.node.ingress.haproxy.Haproxy;
import kemudi.node.ingress.haproxy.Listening;
import kemudi.node.ingress.haproxy.LiveProxy;
import kemudi.node.ingress.plan.Backend;
import kemudi.node.ingress.plan.Members;
import kemudi.node.ingress.plan.Plan;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs HAProxy while there are sites, and keeps it in step with them. Closing it leaves HAProxy
/// serving, and nothing is changed before the server has been heard.
public final class FrontDoor implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(FrontDoor.class);
  private static final Duration CHECK = Duration.ofSeconds(1);
  private static final Duration RETRY = Duration.ofSeconds(3);

  /// Between reloads, so that a burst of changes leaves few old workers behind.
  private static final Duration PAUSE = Duration.ofMillis(200);

  private enum Chore {
    SITES,
    MEMBERS,
    HEALTH,
    REPORT
  }

  private final NodeContext context;
  private final SiteMirror mirror;
  private final Informer<Node> nodes;
  private final Haproxy haproxy;
  private final LiveProxy proxy;
  private final Keyring keyring;
  private final DoorPorts ports;
  private final Destinations destinations;
  private final WorkQueue<Chore> chores;

  // The rest belongs to the queue's one worker.
  private boolean adopted;
  private DoorReport report = DoorReport.IDLE;
  private Map<Source, String> complaints = Map.of();
  private Optional<Duration> lastLoad = Optional.empty();

  public FrontDoor(NodeContext context, Identity serving) {
    this.context = context;
    mirror = new SiteMirror(context.informers());
    nodes = context.informers().of(Node.TYPE);
    chores = new WorkQueue<>("front door", context.timers());
    haproxy = new Haproxy(context.layout(), Listening.PUBLIC, context.timers());
    proxy = new LiveProxy(haproxy);
    keyring = new Keyring(context.client(), serving, haproxy, () -> chores.add(Chore.SITES));
    ports = new DoorPorts(context);
    destinations = new Destinations(context.informers());
  }

  /// HAProxy, if this node has had sites to serve and lacked it.
  public static List<Needs.Tool> wishes(Layout layout) {
    return Files.exists(wishFile(layout)) ? List.of(Haproxy.PROGRAM) : List.of();
  }

  private static Path wishFile(Layout layout) {
    return layout.data().resolve("haproxy-wanted");
  }

  /// With no daemon running, ends HAProxy.
  public static void undo(Layout layout) throws IOException {
    try (SystemTimers timers = new SystemTimers()) {
      new Haproxy(layout, Listening.PUBLIC, timers).end();
    }
  }

  @Override
  public void start() {
    Runnable replan = () -> chores.add(Chore.SITES);
    mirror.onChange(replan);
    ports.onChange(replan);
    destinations.onChange(replan, () -> chores.add(Chore.MEMBERS));
    nodes.onChange(
        node -> {
          if (node.name().equals(context.name())) {
            chores.add(Chore.REPORT);
          }
        });
    replan.run();
    chores.serve(1, this::reconcile);
  }

  private Next reconcile(Chore chore) {
    mirror.informers().forEach(Informer::awaitSynced);
    try {
      if (!adopted) {
        report = new DoorReport(haproxy.adopt(), "");
        adopted = true;
      }
      return switch (chore) {
        case SITES -> followSites();
        case MEMBERS -> followMembers();
        case HEALTH -> checkHealth();
        case REPORT -> publishReport();
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Next followSites() throws IOException {
    Optional<Duration> wait =
        lastLoad
            .map(then -> then.plus(PAUSE).minus(context.timers().elapsed()))
            .filter(Duration::isPositive);
    if (wait.isPresent()) {
      return Next.after(wait.get());
    }
    Sites sites = mirror.sites();
    DoorReport wanted = sites.served().isEmpty() ? DoorReport.IDLE : ports.choose(heldPorts());
    boolean lacksProgram =
        !wanted.ports().isEmpty() && !haproxy.isRunning() && Haproxy.PROGRAM.find().isEmpty();
    noteWish(lacksProgram);
    if (lacksProgram) {
      wanted =
          new DoorReport(
              Set.of(),
              "The program haproxy is not installed. Run `kemudi up --yes` there, or install the package haproxy.");
    }
    try {
      if (wanted.ports().isEmpty()) {
        shut();
      } else {
        serve(sites, wanted.ports());
      }
    } catch (Problem e) {
      wanted = new DoorReport(heldPorts(), e.what() + ". " + e.nextStep());
    }
    if (!wanted.trouble().isEmpty() && !wanted.trouble().equals(report.trouble())) {
      LOG.warn("the front door: {}", wanted.trouble());
    }
    report = wanted;
    chores.add(Chore.REPORT);
    return wanted.trouble().isEmpty() ? Next.DONE : Next.after(RETRY);
  }

  private Set<Integer> heldPorts() {
    return haproxy.isRunning() ? report.ports() : Set.of();
  }

  private void noteWish(boolean wanted) throws IOException {
    Path file = wishFile(context.layout());
    if (!wanted) {
      Files.deleteIfExists(file);
    } else if (!Files.exists(file)) {
      SafeFiles.write(file, "");
    }
  }

  private void shut() throws IOException {
    haproxy.end();
    destinations.forget();
    keyring.keepOnly(Set.of());
    complaints = Map.of();
  }

  private void serve(Sites sites, Set<Integer> listening) throws IOException {
    Keyring.Keys keys = keyring.keys(sites);
    List<Backend> backends = destinations.follow(sites.served(), listening);
    Plan plan =
        new Plan(listening, sites.hosts(), backends, keys.certificates(), keys.authorities());
    Map<String, Members> members = destinations.allMembers();
    proxy.setMembers(members);
    if (!proxy.runs(plan)) {
      try {
        proxy.load(plan, members);
      } finally {
        lastLoad = Optional.of(context.timers().elapsed());
      }
      chores.addAfter(Chore.HEALTH, CHECK);
    }
    keys.complaints().forEach(this::complain);
    complaints = keys.complaints();
  }

  private void complain(Source source, String why) {
    if (!why.equals(complaints.get(source))) {
      mirror
          .find(source)
          .ifPresent(
              object -> context.events().warning(object.reference(), "CertificateNotUsed", why));
    }
  }

  private Next followMembers() {
    proxy.setMembers(destinations.changedMembers());
    if (!proxy.isInStep()) {
      chores.add(Chore.SITES);
    }
    return Next.DONE;
  }

  /// Only a parent can be told of an exit, and HAProxy may be an earlier daemon's child.
  private Next checkHealth() throws IOException {
    if (report.ports().isEmpty()) {
      return Next.DONE;
    }
    if (!haproxy.isRunning()) {
      LOG.warn("HAProxy has ended, and will be started again; {} may say why", haproxy.log());
      chores.add(Chore.SITES);
      return Next.DONE;
    }
    proxy.sweep();
    haproxy.trimLog();
    return Next.after(CHECK);
  }

  private Next publishReport() {
    ObjectKey key = ObjectKey.cluster(context.name());
    if (nodes.find(key).filter(node -> !DoorReport.on(node).equals(report)).isPresent()) {
      nodes.awaitSeen(context.client().patch(Node.TYPE, key, PatchType.MERGE, report.patch()));
    }
    return Next.DONE;
  }

  @Override
  public void close() {
    chores.close();
    keyring.close();
  }
}
