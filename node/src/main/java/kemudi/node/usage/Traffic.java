package kemudi.node.usage;

import static kemudi.node.kernel.KernelFiles.number;

import java.nio.file.Path;
import java.util.List;
import kemudi.node.kernel.KernelFiles;

/// What has passed through one network interface.
record Traffic(String name, Flow received, Flow sent) {
  record Flow(long bytes, long packets, long errors, long dropped) {}

  /// The interfaces that a process sees, given its folder under `/proc`. Loopback is left out, and
  /// so are the machine's ends of the pods' links, which would count their traffic twice.
  static List<Traffic> seenBy(Path process) {
    return KernelFiles.rows(process.resolve("net/dev")).stream()
        .filter(row -> row.getFirst().endsWith(":"))
        .map(row -> new Traffic(row.getFirst().replace(":", ""), flow(row, 1), flow(row, 9)))
        .filter(each -> !each.name.equals("lo") && !each.name.startsWith("veth"))
        .toList();
  }

  private static Flow flow(List<String> row, int from) {
    return new Flow(
        number(row, from), number(row, from + 1), number(row, from + 2), number(row, from + 3));
  }
}
