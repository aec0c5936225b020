package kemudi.app.machine;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.host.Program;
import kemudi.model.lifecycle.Problem;
import kemudi.node.context.Needs;

/// Installs missing programs from Debian's packages, and elsewhere says what to install.
public final class Packages {
  static final String ETCD = "etcd-server";

  private static final Duration PATIENCE = Duration.ofMinutes(15);

  /// For a system without apt, where these two are likely to be on.
  public static final String CAUTION =
      "kemudi has no policy for SELinux: if it is enforcing, install container-selinux, and try `setenforce 0` when pods are denied. firewalld drops the traffic of pods until it is told to allow it: `kemudi doctor` prints the commands.";

  /// Fedora's names, where they are not Debian's.
  private static final Map<String, String> DNF_NAMES =
      Map.of(
          "busybox-static",
          "busybox",
          "conntrack",
          "conntrack-tools",
          ETCD,
          "etcd",
          "iproute2",
          "iproute",
          "mount",
          "util-linux");

  private Packages() {}

  /// The packages of those tools that are not installed.
  public static List<String> missing(List<Needs.Tool> tools) {
    return tools.stream()
        .filter(tool -> tool.find().isEmpty())
        .map(Needs.Tool::debianPackage)
        .distinct()
        .toList();
  }

  public static boolean canInstall() {
    return Program.find("apt-get").isPresent();
  }

  /// The problem of tools that are missing and will not be installed.
  public static Problem notInstalled(List<Needs.Tool> tools) {
    return notInstalled(tools, canInstall());
  }

  static Problem notInstalled(List<Needs.Tool> tools, boolean hasApt) {
    String programs =
        tools.stream()
            .filter(tool -> tool.find().isEmpty())
            .map(tool -> tool.places().getFirst())
            .collect(joining(", "));
    List<String> packages = missing(tools);
    return new Problem(
        "program-missing",
        "Programs that kemudi needs are not installed: " + programs,
        hasApt
            ? "Run `apt-get install "
                + String.join(" ", packages)
                + "`, or add --yes and kemudi will."
            : "Run `dnf install "
                + packages.stream()
                    .map(name -> DNF_NAMES.getOrDefault(name, name))
                    .distinct()
                    .collect(joining(" "))
                + "`, or install your distribution's packages for them. "
                + CAUTION);
  }

  /// Debian's containerd starts a service of its own. It is left alone: ours has another socket and
  /// root, so neither sees the other. The one that its etcd starts would hold our ports, so that is
  /// switched off.
  public static void install(List<String> packages) {
    var _ = apt(List.of("update")); // one unreachable source fails it, yet the lists may do
    List<String> words =
        new ArrayList<>(
            List.of(
                "install",
                "-y",
                "--no-install-recommends",
                "--no-remove",
                "-o",
                "Dpkg::Options::=--force-confold"));
    words.addAll(packages);
    Program.Result result = apt(words);
    if (!result.succeeded()) {
      String complaint =
          result
              .errors()
              .lines()
              .filter(line -> line.startsWith("E: "))
              .findFirst()
              .orElse("exit code " + result.exitCode());
      throw new Problem(
          "install-failed",
          "apt-get could not install " + String.join(", ", packages) + " (" + complaint + ")",
          "Run `apt-get install " + String.join(" ", packages) + "` to see more, then try again.");
    }
    if (packages.contains(ETCD) && Program.find("systemctl").isPresent()) {
      var _ =
          Program.of("systemctl", "disable", "--now", "etcd")
              .run(); // fails where systemd does not run
    }
  }

  private static Program.Result apt(List<String> arguments) {
    Stream<String> command =
        Stream.of(
            "env",
            "DEBIAN_FRONTEND=noninteractive",
            "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
            Program.find("apt-get").orElseThrow().toString(),
            "-q",
            "-o",
            "DPkg::Lock::Timeout=120");
    return Program.of(Stream.concat(command, arguments.stream()).toList())
        .withTimeout(PATIENCE)
        .run();
  }
}
