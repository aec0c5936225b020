package kemudi.app.doctor.bundle;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.app.daemon.Daemon;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.doctor.machine.LogTail;
import kemudi.app.doctor.machine.MachineWalk;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.TextForm;
import kemudi.app.doctor.sight.Sight;
import kemudi.app.doctor.sight.Unseen;
import kemudi.app.machine.FileFailures;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeAddress;
import kemudi.model.api.core.NodeSystemInfo;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.client.Client;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import kemudi.model.workload.StatusConditions;
import kemudi.node.runtime.Containerd;

/// What a bug report needs, as one text that its sender can read first. It holds no object's body,
/// no container's log and no file of keys; what it does hold passes a [Redaction].
public final class Bundle {
  private static final int LOG_LINES = 500;
  private static final int EVENTS = 100;
  private static final List<String> COMMANDS =
      List.of(
          "uname -srm",
          "containerd --version",
          "runc --version",
          "nft --version",
          "ip address",
          "ip route show table all",
          "ip rule",
          "nft list ruleset");

  private final StringBuilder text = new StringBuilder();

  private Bundle() {}

  /// Writes it with mode 600.
  ///
  /// @param release this program's, in words
  /// @param layout where this machine's files are
  public static void write(
      Path file,
      String release,
      Diagnosis diagnosis,
      Optional<? extends Client> client,
      Layout layout) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new Problem(
          "bad-bundle",
          file + " is not a plain file",
          "Give --bundle the name of a file to write.");
    }
    Bundle bundle = new Bundle();
    bundle.add("release", () -> release);
    bundle.add("findings", () -> TextForm.of(diagnosis));
    Redaction redaction = client.map(bundle::addCluster).orElse(new Redaction(List.of()));
    if (MachineWalk.isSetUp(layout)) {
      bundle.addMachine(layout);
    }
    try {
      SafeFiles.writeSecret(file, redaction.of(bundle.text.toString()));
    } catch (IOException e) {
      throw new Problem(
          "bad-bundle",
          "Cannot write " + file + ": " + FileFailures.reason(e),
          "Give --bundle another place.",
          e);
    }
  }

  private Redaction addCluster(Client client) {
    try (Sight sight = new Sight(client, InstantSource.system())) {
      add(
          "nodes",
          () -> sight.list(Node.TYPE, "").stream().map(Bundle::line).collect(joining("\n")));
      add("recent warnings", () -> warnings(sight.list(Event.TYPE, "")));
      return Redaction.knowing(
          Sight.ifSeen(() -> sight.list(Secret.TYPE, "")).orElse(List.of()),
          Sight.ifSeen(() -> sight.list(Pod.TYPE, "")).orElse(List.of()));
    }
  }

  private static String line(Node node) {
    NodeSystemInfo info = node.status().nodeInfo();
    return String.join(
        "  ",
        node.name(),
        node.status().addresses().stream().map(NodeAddress::address).collect(joining(",")),
        node.spec().podCIDR(),
        "Ready=" + StatusConditions.status(node, "Ready"),
        info.kubeletVersion(),
        info.containerRuntimeVersion(),
        info.osImage(),
        info.kernelVersion(),
        info.architecture());
  }

  private static String warnings(List<Event> events) {
    return events.stream()
        .filter(event -> event.type().equals("Warning"))
        .sorted(
            Comparator.comparing((Event event) -> event.lastTimestampOr(Instant.EPOCH)).reversed())
        .limit(EVENTS)
        .map(
            event ->
                "%s %s %s/%s %s: %s"
                    .formatted(
                        event.lastTimestampOr(Instant.EPOCH),
                        event.namespace(),
                        event.involvedObject().kind(),
                        event.involvedObject().name(),
                        event.reason(),
                        event.message()))
        .collect(joining("\n"));
  }

  private void addMachine(Layout layout) {
    for (String command : COMMANDS) {
      add(command, () -> Program.of(command.split(" ")).output());
    }
    for (Path log :
        List.of(
            Daemon.logFile(layout), DaemonProcess.jvmLog(layout), new Containerd(layout).log())) {
      List<String> lines = LogTail.of(log);
      add(
          log.toString(),
          () ->
              String.join(
                  "\n", lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size())));
    }
  }

  private void add(String title, Supplier<String> content) {
    text.append("==== ").append(title).append('\n');
    try {
      text.append(content.get().stripTrailing());
    } catch (Unseen | Problem e) {
      text.append("(left out: ").append(e.getMessage()).append(')');
    }
    text.append("\n\n");
  }
}
