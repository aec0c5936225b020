package kemudi.app.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.app.daemon.Daemon;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.demo.Demo;
import kemudi.app.login.Home;
import kemudi.app.login.Kubeconfig;
import kemudi.app.login.Logins;
import kemudi.app.machine.Config;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.app.machine.Request;
import kemudi.app.machine.StoreKind;
import kemudi.model.host.Program;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.context.Needs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "up",
    sortOptions = false,
    sortSynopsis = false,
    header = "Start this machine, and return once everything answers.",
    description = {
      "A machine that has never started becomes a server that also runs pods; any other starts in the role it has, with the options it was given before. It is safe to repeat, also after a crash: running pods are adopted.",
      ""
    },
    footer = {
      "",
      "A file for --config, in which every key is optional:",
      "  podRange: 10.244.0.0/16",
      "  serviceRange: 10.96.0.0/16",
      "  clusterDomain: cluster.local",
      "  labels: {disk: ssd}",
      "  taints: [\"dedicated=db:NoSchedule\"]",
      "  reserved: {cpu: 500m, memory: 1Gi}",
      "  runtimeSocket: /run/crio/crio.sock",
      "  settings: {registry: other}   # any of `kemudi config list`"
    })
final class UpCommand implements Action {

  @Option(names = "--demo", description = "Also deploy a sample app and print its URL.")
  boolean demo;

  @Option(
      names = "--foreground",
      description = "Stay attached and log to standard error, as under a supervisor.")
  boolean foreground;

  @Option(
      names = "--no-node",
      description =
          "Run the API and controllers alone, with no container runtime. For a server that should only take no pods, taint it instead.")
  boolean noNode;

  @Option(
      names = "--no-login",
      description = "Leave ~/.kube/config and ~/.docker/config.json alone.")
  boolean noLogin;

  @Mixin MachineOptions options = new MachineOptions();

  @Option(
      names = "--public-address",
      paramLabel = "A",
      description =
          "A name or address in front of NAT, for certificates, tokens, kubeconfigs and printed URLs. It is the setting public-address.")
  @Nullable String publicAddress;

  @Option(
      names = "--store",
      paramLabel = "sqlite|etcd",
      description =
          "Where objects are kept: in sqlite (the default), or in etcd, which lets more servers join.")
  @Nullable StoreKind store;

  @Option(
      names = "--data-dir",
      paramLabel = "D",
      description = "Keep data in D/kemudi-data instead of /var/lib/kemudi.")
  @Nullable Path dataDir;

  private final MachineFiles files;
  private final Terminal terminal;

  UpCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    Request request = request();
    Preflight.requireRoot("up");
    Machine planned = files.plan(request, Optional.ofNullable(store));
    DaemonProcess daemon = new DaemonProcess(planned.layout());
    Map<String, String> settings = settings(request.config());
    check(planned, daemon, new Settings(settings));
    boolean first = files.find().isEmpty();
    Machine machine;
    Optional<Daemon> here = Optional.empty();
    try (var _ = daemon.takeTurn(terminal::progress)) {
      // Another `up` may have had its turn meanwhile.
      machine =
          files.find().isPresent() ? files.plan(request, Optional.ofNullable(store)) : planned;
      boolean changed = files.save(machine);
      if (foreground) {
        here = Optional.of(Daemon.start(machine, terminal::progress));
      } else {
        new Starter(daemon, terminal).ensureRunning(machine, changed);
      }
      for (Map.Entry<String, String> setting : settings.entrySet()) {
        ask(daemon, here, Question.SET, setting.getKey() + "=" + setting.getValue());
      }
      JsonObject ready = ask(daemon, here, Question.READY, "");
      if (machine.role().isServer() && ready.has("trouble")) {
        terminal.note(ready.string("trouble"));
        terminal.print(
            machine.name() + " is up, and will serve once a majority of the servers is.");
      } else if (machine.role().isServer()) {
        String registry = ask(daemon, here, Question.SETTINGS, "").string(Setting.REGISTRY.name());
        if (first) {
          FirstSteps.advice(System.getenv(), Program::find).forEach(terminal::note);
        }
        finish(machine, ready, Setting.REGISTRY.parser().apply(registry));
      } else {
        finishWorker(machine, ready);
      }
    }
    here.ifPresent(Daemon::serveUntilSignal);
  }

  private Map<String, String> settings(Config given) {
    Map<String, String> settings = new TreeMap<>(given.settings());
    if (publicAddress != null) {
      settings.put(Setting.PUBLIC_ADDRESS.name(), publicAddress);
    }
    return settings;
  }

  private JsonObject ask(
      DaemonProcess daemon, Optional<Daemon> here, Question question, String argument)
      throws IOException {
    return here.isPresent()
        ? here.get().answer(question, argument, terminal::progress)
        : daemon.ask(question, argument, terminal::progress);
  }

  private Request request() {
    try {
      var _ = Setting.PUBLIC_ADDRESS.parser().apply(requireNonNullElse(publicAddress, ""));
    } catch (IllegalArgumentException e) {
      throw new Problem(
          "bad-public-address",
          "--public-address " + e.getMessage(),
          "Give it with no scheme and no port, as in k8s.example.com.",
          e);
    }
    if (dataDir != null && dataDir.toString().isEmpty()) {
      throw new Problem(
          "bad-data-dir", "--data-dir is empty", "Name a folder, or leave the option out.");
    }
    return options.request(noNode, Optional.ofNullable(dataDir));
  }

  /// Everything that can be known to fail, and last the one check that may change the machine.
  private void check(Machine machine, DaemonProcess daemon, Settings settings) throws IOException {
    if (!machine.role().isServer() && (demo || publicAddress != null)) {
      throw new Problem(
          "not-a-server",
          "This machine is a worker, and --demo and --public-address are for a server",
          "Leave them out, or run the command on the server.");
    }
    if (demo && !machine.role().runsPods()) {
      throw new Problem(
          "no-node",
          "--demo needs a node to run on, and a server started with --no-node has none",
          "Leave out --demo.");
    }
    if (foreground && daemon.find().isPresent()) {
      throw new Problem(
          "already-running",
          "kemudi is already running on this machine",
          "End it first with `kemudi stop`; pods keep serving.");
    }
    Needs needs = demo ? Preflight.needs(machine).and(Demo.needs()) : Preflight.needs(machine);
    // Once a machine is set up, a pod or the user's own registry may rightly hold that port.
    boolean registry =
        files.find().isEmpty() && settings.get(Setting.REGISTRY) == Provider.BUILT_IN;
    new Starter(daemon, terminal)
        .check(machine, registry ? needs : needs.withoutPort(Ports.REGISTRY), options.yes);
  }

  private void finishWorker(Machine machine, JsonObject ready) {
    if (ready.string("trouble").isEmpty()) {
      terminal.print(machine.name() + " is up, as a worker of " + ready.string("api") + ".");
    } else {
      terminal.note(ready.string("trouble"));
      terminal.print(
          machine.name()
              + " is up with the pods that it had, and keeps trying to reach its server.");
    }
  }

  private void finish(Machine machine, JsonObject ready, Provider registry) throws IOException {
    String token = ready.string("token");
    Path adminFile = Kubeconfig.adminFile(machine.layout());
    // Loopback, so that the caller's login outlives a change of the machine's address.
    Kubeconfig local =
        Kubeconfig.of(
            IpAddress.LOOPBACK.toString(), Ports.API, Kubeconfig.read(adminFile).identity());
    Optional<Home> home = noLogin ? Optional.empty() : Home.ofCaller(System.getenv());
    if (home.isPresent()) {
      // Someone else's registry must not be sent the administrator's token.
      new Logins(machine.layout(), terminal::note)
          .add(home.get(), local, registry == Provider.BUILT_IN ? token : "");
    }
    terminal.print(
        machine.name()
            + " is up: the API is on port "
            + Ports.API
            + " of "
            + ready.string("publicHost")
            + ", and the administrator's kubeconfig is "
            + adminFile
            + ".");
    terminal.print("For a link to the dashboard, run `sudo kemudi dashboard`.");
    if (demo) {
      terminal.print(
          new Demo(local, token, terminal::progress)
              .deploy(ready.string("address"), ready.string("publicHost")));
    }
  }
}
