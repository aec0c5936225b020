package kemudi.app.doctor.machine;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.doctor.nodes.NodeCode;
import kemudi.app.doctor.nodes.Vitals;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.join.Membership;
import kemudi.app.machine.FileFailures;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.NodeChoices;
import kemudi.app.machine.Preflight;
import kemudi.app.machine.Role;
import kemudi.model.host.Layout;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.Ports;
import kemudi.model.probe.HostProbe;
import kemudi.node.probe.HostFacts;

/// Everything that kemudi needs of this machine, in the order in which each rests on the last.
public final class MachineWalk {
  private static final String TITLE = "this machine";

  @FunctionalInterface
  private interface Look {
    Verdict take() throws IOException;
  }

  private final Machine machine;
  private final InstantSource clock;
  private final List<Trail.Step> steps = new ArrayList<>();

  private MachineWalk(Machine machine, InstantSource clock) {
    this.machine = machine;
    this.clock = clock;
  }

  /// Whether `up` or `join` has been run here. Anyone can tell.
  public static boolean isSetUp(Layout defaults) {
    return Files.isDirectory(defaults.config()) || Files.isDirectory(defaults.data());
  }

  /// The name of its node, if it has one and the caller may know.
  public static Optional<String> name(Layout defaults) {
    try {
      return new MachineFiles(defaults).find().map(Machine::name);
    } catch (Problem _) {
      return Optional.empty();
    }
  }

  /// Walks it, whether or not it has been set up.
  ///
  /// @param alone whether the cluster cannot be examined beside it
  public static Trail of(Layout defaults, Vertx vertx, InstantSource clock, boolean alone) {
    Machine unborn =
        new Machine(
            Role.SERVER,
            HostNetwork.hostName(),
            defaults,
            ClusterNetwork.DEFAULT,
            Optional.empty(),
            NodeChoices.NONE);
    if (!Preflight.isRoot()) {
      return only(new Verdict.Unknown("only root can check this machine: run it again with sudo"));
    }
    try {
      Optional<Machine> machine = new MachineFiles(defaults).find();
      MachineWalk walk = new MachineWalk(machine.orElse(unborn), clock);
      return machine.isPresent() ? walk.ofMember(vertx, alone) : walk.ofNewcomer();
    } catch (Problem e) {
      return only(Verdict.broken(MachineCode.MACHINE_DATA_DAMAGED.on(unborn, e)));
    } catch (IOException e) {
      return only(new Verdict.Unknown(FileFailures.problem(e).what()));
    }
  }

  private static Trail only(Verdict verdict) {
    return new Trail(TITLE, List.of(new Trail.Step("files", verdict)));
  }

  private Trail ofNewcomer() {
    Groundwork ground = groundwork();
    step("ports", () -> ground.ports(Preflight.needs(machine)));
    step(
        "daemon",
        () ->
            Verdict.broken(
                MachineCode.MACHINE_NOT_SET_UP.on(
                    machine,
                    "This machine is in no cluster.",
                    "Run `sudo kemudi up` to start one, or `sudo kemudi join TOKEN`.")));
    return new Trail(TITLE, steps);
  }

  private Trail ofMember(Vertx vertx, boolean alone) throws IOException {
    Optional<Membership> membership =
        machine.role().isServer()
            ? Optional.empty()
            : Optional.of(Membership.read(machine.layout()));
    Optional<DaemonChecks> running =
        new DaemonProcess(machine.layout())
            .find()
            .map(process -> new DaemonChecks(machine, process));
    Vitals vitals =
        new Vitals(
            machine.name(),
            HostFacts.read(
                machine.layout(), machine.network(), certificates(membership), clock.instant()));
    Groundwork ground = groundwork();
    step("disks", vitals::disks);
    if (running.isPresent()) {
      step("runtime", running.get()::runtime);
    } else {
      // Whether the registry's port is needed is a setting, which only a running cluster knows.
      step("ports", () -> ground.ports(Preflight.needs(machine).withoutPort(Ports.REGISTRY)));
    }
    step("firewall", () -> new FirewallCheck(machine, membership).examine(alone));
    boolean linked =
        membership.isEmpty()
            || step("server", new ServerCheck(machine, membership.get(), vertx, clock)::examine)
                instanceof Verdict.Sound;
    step(
        "daemon",
        () ->
            running.isPresent()
                ? running.get().daemon(linked)
                : Verdict.broken(Obituary.of(machine)));
    step("certificates", vitals::certificates);
    step("ranges", vitals::ranges);
    step("connections", vitals::connections);
    Trail trail = new Trail(TITLE + ", " + machine.name() + " (" + machine.role() + ")", steps);
    return trail.explaining(
        trail.findings().stream().filter(found -> found.code() == NodeCode.NODE_NOT_READY).toList(),
        MachineCode.RUNTIME_DOWN::equals);
  }

  private List<HostProbe.Certificate> certificates(Optional<Membership> membership)
      throws IOException {
    Path authority = machine.layout().data().resolve("pki/ca.pem");
    try {
      return membership.isPresent()
          ? HostFacts.certificates(membership.get().serving())
          : Files.exists(authority)
              ? List.of(HostFacts.authority(Files.readString(authority)))
              : List.of();
    } catch (IllegalArgumentException e) {
      throw new Problem(
          "damaged-file",
          "A certificate in " + authority.getParent() + " is damaged: " + e.getMessage(),
          "Put it back from a backup.",
          e);
    }
  }

  private Groundwork groundwork() {
    Groundwork ground = new Groundwork(machine);
    step("programs", ground::programs);
    step("kernel", ground::kernel);
    step("address", ground::address);
    return ground;
  }

  private Verdict step(String label, Look look) {
    Verdict verdict;
    try {
      verdict = look.take();
    } catch (IOException | Problem | MalformedException e) {
      verdict = new Verdict.Unknown(String.valueOf(e.getMessage()));
    }
    steps.add(new Trail.Step(label, verdict));
    return verdict;
  }
}
