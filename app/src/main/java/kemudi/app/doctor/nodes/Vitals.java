package kemudi.app.doctor.nodes;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.model.api.core.Node;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.HostProbe;
import kemudi.model.probe.HostProbe.Certificate;
import kemudi.model.probe.HostProbe.Disk;
import kemudi.model.value.Times;

/// Judges the facts of one machine, whether its agent told them or they were read on it.
public record Vitals(String name, HostProbe.Facts facts) {
  private static final Duration NOTICE = Duration.ofDays(30);

  /// Less than both of these is full, as it is to eviction by default.
  private static final long LEAST_BYTES = 2L << 30;

  private static final int LEAST_PERCENT = 5;

  public Verdict disks() {
    // Folders mostly share one disk, and the first speaks for it.
    Map<Long, Disk> bySize = new LinkedHashMap<>();
    facts.disks().stream()
        .sorted(Comparator.comparing(Disk::writable))
        .forEach(disk -> bySize.putIfAbsent(disk.total(), disk));
    return Verdict.of(
        bySize.values().stream().flatMap(disk -> fault(disk).stream()).toList(),
        facts.disks().stream()
            .findFirst()
            .map(data -> size(data.free()) + " free for data")
            .orElse("not in use yet"));
  }

  private Optional<Finding> fault(Disk disk) {
    if (!disk.writable()) {
      return Optional.of(
          NodeCode.DISK_READ_ONLY.at(
              suspect(),
              disk.folder()
                  + " on "
                  + name
                  + " has become read-only, as a file system does after disk errors.",
              "Read `dmesg` on "
                  + name
                  + ", mend the disk of "
                  + disk.folder()
                  + ", and mount it writable."));
    }
    return disk.free() < Math.min(LEAST_BYTES, disk.total() / 100 * LEAST_PERCENT)
        ? Optional.of(
            NodeCode.DISK_FULL.at(
                suspect(),
                "The disk of %s on %s has only %s of %s free."
                    .formatted(disk.folder(), name, size(disk.free()), size(disk.total())),
                "Free space on the disk of %s on %s. `du -xh -d2` shows what takes it, and `kemudi image gc` on a server drops unused images."
                    .formatted(disk.folder(), name)))
        : Optional.empty();
  }

  public Verdict certificates() {
    return Verdict.of(
        facts.certificates().stream().flatMap(dated -> fault(dated).stream()).limit(1).toList(),
        facts.certificates().stream()
            .map(Certificate::end)
            .min(Comparator.naturalOrder())
            .map(end -> "good until " + end)
            .orElse("none yet"));
  }

  private Optional<Finding> fault(Certificate dated) {
    if (facts.now().isBefore(dated.start())) {
      return Optional.of(
          NodeCode.CLOCK_WRONG.at(
              suspect(),
              "The clock of %s says %s, but %s was made only at %s."
                  .formatted(name, Times.seconds(facts.now()), dated.what(), dated.start()),
              "Run `timedatectl set-ntp true` on " + name + "."));
    }
    Duration left = Duration.between(facts.now(), dated.end());
    // A node renews with a third of the life left, so a tenth means that it could not.
    return left.compareTo(NOTICE) < 0
            && left.compareTo(Duration.between(dated.start(), dated.end()).dividedBy(10)) < 0
        ? Optional.of(
            NodeCode.CERTIFICATE_EXPIRING.at(
                suspect(),
                "On %s, %s %s at %s."
                    .formatted(
                        name, dated.what(), left.isNegative() ? "expired" : "expires", dated.end()),
                "Check the date on "
                    + name
                    + ", then run `kemudi up` there: a node renews its certificates once it reaches a server."))
        : Optional.empty();
  }

  public Verdict ranges() {
    return Verdict.of(facts.overlaps().stream().map(this::fault).toList(), "overlap no route");
  }

  private Finding fault(HostProbe.Overlap overlap) {
    return NodeCode.RANGE_OVERLAPS_ROUTE.at(
        suspect(),
        "The cluster's %s range %s overlaps the route to %s by %s on %s, so calls to those addresses reach the wrong one of the two."
            .formatted(overlap.range(), overlap.ours(), overlap.theirs(), overlap.link(), name),
        "Move the network %s to other addresses, or take its route off %s. The cluster's ranges change only with `kemudi reset`."
            .formatted(overlap.theirs(), name));
  }

  public Verdict connections() {
    return facts.mostFlows() > 0 && facts.flows() >= facts.mostFlows() * 0.95
        ? Verdict.broken(
            NodeCode.CONNTRACK_FULL.at(
                suspect(),
                "The kernel of %s tracks %d connections of at most %d, and drops new ones beyond that. Run the fix there."
                    .formatted(name, facts.flows(), facts.mostFlows()),
                "sysctl -w net.netfilter.nf_conntrack_max=" + facts.mostFlows() * 2))
        : new Verdict.Sound(facts.flows() + " tracked");
  }

  private Suspect suspect() {
    return Suspect.of(Node.TYPE, ObjectKey.cluster(name));
  }

  private static String size(long bytes) {
    return bytes < 10L << 30 ? (bytes >> 20) + " MiB" : (bytes >> 30) + " GiB";
  }
}
