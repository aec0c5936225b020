package kemudi.app.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.daemon.Daemon;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "status",
    header = "Show this machine with its open ports, and the cluster's nodes and pods.",
    description = {"Exits with 0 while the daemon runs and its server answers, else with 1.", ""})
final class StatusCommand implements Action {
  @Mixin Output output = new Output();

  private final MachineFiles files;
  private final Terminal terminal;

  StatusCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    Preflight.requireRoot("status");
    DaemonProcess daemon = new DaemonProcess(files.layout());
    Optional<ProcessHandle> process = daemon.find();
    if (process.isEmpty() && output.isJson()) {
      terminal.print(JsonObject.EMPTY.with("running", false).toString());
    }
    JsonObject cluster = daemon.ask(Question.STATUS, "", terminal::progress);
    Machine machine = files.find().orElseThrow();
    JsonObject status =
        cluster
            .with("running", true)
            .with("pid", process.map(ProcessHandle::pid).orElse(0L))
            .with("name", machine.name())
            .with("role", machine.role().toString())
            .with("store", machine.role().isServer() ? machine.store().toString() : "")
            .with("podRange", machine.network().pods().toString())
            .with("serviceRange", machine.network().services().toString())
            .with("data", machine.layout().data().toString())
            .with("log", Daemon.logFile(machine.layout()).toString());
    if (output.isJson()) {
      terminal.print(status.toString());
    } else {
      printTables(status);
    }
    if (!status.string("trouble").isEmpty()) {
      throw new Problem(
          "cut-off", "This node is cut off from its cluster", status.string("trouble"));
    }
  }

  private void printTables(JsonObject status) {
    List<String> pods = new ArrayList<>();
    status.object("pods").forEach((phase, count) -> pods.add(count + " " + phase));
    terminal.table(
        List.of(
            List.of(
                "Machine",
                status.string("name")
                    + " ("
                    + status.string("role")
                    + "), running as pid "
                    + status.integer("pid")),
            List.of("API", status.string("api")),
            List.of(
                "Ranges",
                "pods "
                    + status.string("podRange")
                    + ", Services "
                    + status.string("serviceRange")),
            List.of("Data", status.string("data")),
            List.of("Log", status.string("log")),
            List.of(
                "Pods",
                !status.has("pods")
                    ? "unknown"
                    : pods.isEmpty() ? "none" : String.join(", ", pods))));
    if (!status.array("servers").isEmpty()) {
      terminal.print("");
      terminal.table(
          Stream.concat(
                  Stream.of(List.of("SERVER", "ADDRESS", "STATUS")),
                  status.array("servers").objects().stream()
                      .map(
                          server ->
                              List.of(
                                  server.string("name"),
                                  server.string("address"),
                                  !server.isTrue("alive")
                                      ? "Away"
                                      : server.isTrue("leads") ? "Up, leads" : "Up")))
              .toList());
    }
    if (!status.array("nodes").isEmpty()) {
      terminal.print("");
      terminal.table(
          Stream.concat(
                  Stream.of(List.of("NODE", "ADDRESS", "STATUS")),
                  status.array("nodes").objects().stream()
                      .map(
                          node ->
                              List.of(
                                  node.string("name"),
                                  node.string("address"),
                                  node.isTrue("ready")
                                      ? "Ready"
                                      : "NotReady: " + node.string("reason"))))
              .toList());
    }
    if (!status.array("ports").isEmpty()) {
      terminal.print("");
      terminal.table(
          Stream.concat(
                  Stream.of(List.of("PORT", "ADDRESS", "USE", "OPEN TO")),
                  status.array("ports").objects().stream()
                      .map(
                          port ->
                              List.of(
                                  port.integer("port") + "/" + port.string("protocol"),
                                  port.string("address"),
                                  port.string("use"),
                                  port.string("openTo"))))
              .toList());
    }
  }
}
