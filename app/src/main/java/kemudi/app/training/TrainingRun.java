package kemudi.app.training;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.cli.Kemudi;
import kemudi.app.cli.Terminal;
import kemudi.app.daemon.Parts;
import kemudi.app.daemon.Question;
import kemudi.app.daemon.ServerParts;
import kemudi.app.join.Joining;
import kemudi.app.login.Home;
import kemudi.app.login.Kubeconfig;
import kemudi.app.login.Logins;
import kemudi.app.machine.Config;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.NodeChoices;
import kemudi.app.machine.Preflight;
import kemudi.app.machine.Request;
import kemudi.app.machine.Role;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.host.SafeFiles;
import kemudi.model.http.EventLoops;
import kemudi.model.join.JoinToken;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.node.context.Needs;

/// Runs a real server on loopback in a temporary folder, and the commands that change nothing. It
/// needs no root.
public final class TrainingRun {
  private TrainingRun() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("kemudi-training");
    try {
      run(Layout.under(folder));
    } finally {
      SafeFiles.deleteTree(folder);
    }
    System.exit(0);
  }

  static void run(Layout layout) throws IOException {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    // No `up` here may get past its options: this runs on the builder's own machine, often as root.
    for (String command :
        List.of("--help", "version", "status -o json", "up --help", "up --nothing")) {
      Kemudi.run(
          layout, new Terminal(nowhere, nowhere, _ -> Optional.empty()), command.split(" ", -1));
    }
    MachineFiles files = new MachineFiles(layout);
    Machine machine =
        files.plan(
            new Request(
                true,
                Optional.of("training"),
                Optional.of(IpAddress.LOOPBACK),
                Optional.empty(),
                Config.NONE));
    Preflight.check(machine);
    Preflight.checkPorts(List.of(new Needs.Port(0, "nothing")));
    files.save(machine);
    Program.of("true").output();
    try (Parts parts =
        new ServerParts(files.find().orElseThrow(), IpAddress.LOOPBACK, 0, _ -> {})) {
      parts.start();
      parts.answer(Question.READY, "", _ -> {});
      Kubeconfig admin = Kubeconfig.read(Kubeconfig.adminFile(layout));
      new Logins(layout, _ -> {}).add(new Home(layout.run()), admin, "token");
      TypicalRequests.send(admin);
      tryJoining(parts, layout);
      parts.answer(Question.STATUS, "", _ -> {});
    }
    loadOwnClasses();
  }

  /// Only the trial, so that the server gets no worker to call on.
  private static void tryJoining(Parts server, Layout layout) {
    JoinToken token =
        JoinToken.parse(server.answer(Question.TOKEN, "PT1M", _ -> {}).string("token"));
    Machine worker =
        new Machine(
            Role.WORKER,
            "worker",
            layout,
            ClusterNetwork.DEFAULT,
            Stream.iterate(IpAddress.parse("198.51.100.1"), each -> each.plus(1))
                .filter(each -> !HostNetwork.addresses().contains(each))
                .findFirst(),
            NodeChoices.NONE);
    JoinToken local =
        new JoinToken(
            List.of(IpAddress.LOOPBACK.toString()),
            token.port(),
            token.authorityHash(),
            token.secret(),
            token.expiry());
    try (EventLoops loops = new EventLoops();
        Joining joining = new Joining(loops.vertx(), local, InstantSource.system())) {
      joining.trial(worker);
    }
  }

  /// A node cannot run here, as it would change the machine. Its classes can still be initialized,
  /// which also loads much of what they use.
  private static void loadOwnClasses() throws IOException {
    String classPath = System.getProperty("java.class.path");
    if (!Files.isRegularFile(Path.of(classPath))) {
      return;
    }
    try (java.util.jar.JarFile jar = new java.util.jar.JarFile(classPath)) {
      jar.stream()
          .map(java.util.jar.JarEntry::getName)
          .filter(name -> name.matches("(kemudi/(node|app)|io/vertx/grpc)/.*\\.class"))
          .forEach(
              name -> load(name.substring(0, name.length() - ".class".length()).replace('/', '.')));
    }
  }

  private static void load(String name) {
    try {
      Class.forName(name, true, TrainingRun.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError _) {
      // It needs an optional library, so no real start loads it either.
    }
  }
}
