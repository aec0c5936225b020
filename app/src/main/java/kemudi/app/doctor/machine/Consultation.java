package kemudi.app.doctor.machine;

import io.vertx.core.Vertx;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.app.doctor.Doctor;
import kemudi.app.doctor.Target;
import kemudi.app.doctor.login.Choice;
import kemudi.app.doctor.login.Login;
import kemudi.app.doctor.login.LoginWalk;
import kemudi.app.doctor.nodes.NodeCode;
import kemudi.app.doctor.report.Code;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.login.Kubeconfig;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Preflight;
import kemudi.model.client.RemoteClient;
import kemudi.model.host.Layout;
import kemudi.model.http.EventLoops;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;

/// One run of doctor on one machine: the caller's way into the cluster, then the cluster if it
/// answers, and the machine itself if that may be to blame.
public final class Consultation implements AutoCloseable {
  /// What the cluster notices of a machine that has a fault of its own.
  private static final Set<Code> SYMPTOMS =
      Set.of(NodeCode.NODE_NOT_READY, NodeCode.NODE_UNREACHABLE);

  /// The faults of a server's machine that keep its API from answering.
  private static final Set<Code> OUTAGES =
      Set.of(
          MachineCode.DAEMON_STOPPED,
          MachineCode.DAEMON_CRASHED,
          MachineCode.DAEMON_SILENT,
          MachineCode.STORE_UNAVAILABLE,
          MachineCode.MACHINE_DATA_DAMAGED);

  private final Lifecycle parts = new Lifecycle();
  private final Vertx vertx = parts.own(new EventLoops()).vertx();
  private final Layout layout;
  private final Choice choice;
  private final InstantSource clock;
  private final Login login;

  /// The caller's own login, or the administrator's if theirs is stale and they may use that.
  private final Login working;

  public Consultation(
      Layout layout, Choice choice, Map<String, String> environment, InstantSource clock) {
    this.layout = layout;
    this.choice = choice;
    this.clock = clock;
    this.login = parts.own(LoginWalk.of(choice, environment, vertx, clock));
    Path administrators = Kubeconfig.adminFile(layout);
    boolean mayStandIn =
        !choice.deliberate()
            && !choice.files().contains(administrators)
            && Files.isReadable(administrators);
    this.working =
        login.client().isEmpty() && mayStandIn
            ? parts.own(LoginWalk.of(Choice.of(administrators), environment, vertx, clock))
            : login;
  }

  /// The namespace of the context in use.
  public String namespace() {
    return working.namespace();
  }

  /// The caller's client, if the cluster answers.
  public Optional<RemoteClient> client() {
    return working.client();
  }

  /// Examines the target if the cluster answers, and adds what is found here.
  public Diagnosis examine(Target target, String home) {
    Optional<String> name = MachineWalk.name(layout);
    boolean aboutHere =
        target instanceof Target.WholeCluster
            || (target instanceof Target.Named(var kind, var key)
                && kind == Target.Kind.NODE
                && name.equals(Optional.of(key.name())));
    if (working.client().isEmpty()) {
      return new Diagnosis(withoutCluster(aboutHere));
    }
    List<Trail> cluster = new Doctor(working.client().get(), clock, home).examine(target).trails();
    List<Trail> trails = new ArrayList<>();
    if (aboutHere && name.isPresent() && Preflight.isRoot()) {
      trails.add(
          MachineWalk.of(layout, vertx, clock, false)
              .explaining(
                  cluster.stream()
                      .flatMap(trail -> trail.findings().stream())
                      .filter(
                          found ->
                              SYMPTOMS.contains(found.code())
                                  && found.object().name().equals(name.get()))
                      .toList(),
                  MachineCode.class::isInstance));
    }
    trails.addAll(cluster);
    // Last, since a kubeconfig's faults are not why a pod or a request fails.
    if (login.client().isEmpty()) {
      trails.add(
          new Trail(
              "your kubeconfig, for which the administrator's stood in", login.trail().steps()));
    } else if (target instanceof Target.WholeCluster || !login.trail().findings().isEmpty()) {
      trails.add(login.trail());
    }
    return new Diagnosis(trails);
  }

  private List<Trail> withoutCluster(boolean aboutHere) {
    boolean hasKubeconfig = !choice.files().isEmpty();
    if (hasKubeconfig && !MachineWalk.isSetUp(layout)) {
      return List.of(login.trail()); // someone's laptop
    }
    Trail machine = MachineWalk.of(layout, vertx, clock, true);
    if (hasKubeconfig) {
      boolean servesIt =
          login.host().equals("localhost")
              || MachineWalk.name(layout).equals(Optional.of(login.host()))
              || IpAddress.tryParse(login.host())
                  .filter(HostNetwork.addresses()::contains)
                  .isPresent();
      // A kubeconfig's own faults come first: they are why this caller gets no answer.
      return login.serverFaults().isEmpty()
          ? List.of(login.trail(), machine)
          : List.of(
              machine.explaining(servesIt ? login.serverFaults() : List.of(), OUTAGES::contains),
              login.trail());
    }
    if (!MachineWalk.isSetUp(layout)) {
      return List.of(
          machine.explaining(login.trail().findings(), MachineCode.MACHINE_NOT_SET_UP::equals),
          login.trail());
    }
    String why = "there is no kubeconfig here: run doctor on a server, or give --kubeconfig";
    return List.of(
        machine,
        new Trail(
            "the cluster",
            List.of(
                new Trail.Step(
                    "api", aboutHere ? new Verdict.Skipped(why) : new Verdict.Unknown(why)))));
  }

  @Override
  public void close() {
    parts.close();
  }
}
