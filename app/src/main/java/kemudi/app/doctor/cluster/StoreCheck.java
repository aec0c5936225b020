package kemudi.app.doctor.cluster;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import kemudi.app.doctor.nodes.NodeCode;
import kemudi.app.doctor.nodes.ReadyCheck;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.probe.StoreReport;
import kemudi.model.probe.StoreReport.Member;

/// Whether each member of etcd is there, and its database has room. SQLite's only limit is the
/// disk.
record StoreCheck(Sight sight) implements Check {
  @Override
  public String label() {
    return "store";
  }

  @Override
  public Verdict examine() {
    return judge(StoreReport.of(sight.page(StoreReport.PATH)));
  }

  Verdict judge(StoreReport store) {
    if (store.members().isEmpty()) {
      return new Verdict.Sound("SQLite");
    }
    List<Finding> findings = new ArrayList<>();
    Suspect etcd = new Suspect("store", "", "etcd");
    boolean refuses = store.alarms().stream().anyMatch(alarm -> alarm.contains("NOSPACE"));
    if (refuses || store.bytes() > store.mostBytes() / 10 * 9) {
      findings.add(
          ClusterCode.STORE_FULL.at(
              etcd,
              "etcd's database holds %d of at most %d MiB, %s."
                  .formatted(
                      store.bytes() >> 20,
                      store.mostBytes() >> 20,
                      refuses ? "and refuses writes" : "and will then refuse writes"),
              "Delete the objects that fill it. The space comes back within minutes."));
    }
    store.alarms().stream()
        .filter(alarm -> !alarm.contains("NOSPACE"))
        .map(
            alarm ->
                ClusterCode.STORE_ALARM.at(
                    etcd,
                    "etcd reports: " + alarm,
                    "Read kemudi's log on each server. Reset one whose data is corrupt, and join it again."))
        .forEach(findings::add);
    store.members().stream()
        .filter(member -> !member.alive())
        .map(member -> away(member, store.members()))
        .forEach(findings::add);
    return Verdict.of(
        findings,
        "etcd on "
            + store.members().stream().map(Member::name).collect(joining(", "))
            + ", "
            + (store.bytes() >> 20)
            + " MiB");
  }

  private Finding away(Member member, List<Member> all) {
    long alive = all.stream().filter(Member::alive).count();
    Finding away =
        ClusterCode.STORE_MEMBER_AWAY.at(
            new Suspect("server", "", member.name()),
            "Server %s at %s is away from etcd. %d of %d are there, and the API stops below %d."
                .formatted(member.name(), member.address(), alive, all.size(), all.size() / 2 + 1),
            "Run `kemudi doctor` on %s. If it is gone for good, run `kubectl delete node %s`."
                .formatted(member.name(), member.name()));
    return Sight.ifSeen(new ReadyCheck(sight, member.name())::examine).orElse(null)
                instanceof Verdict.Broken(var findings)
            && findings.getFirst().code() == NodeCode.NODE_NOT_READY
        ? findings.getFirst().causing(away)
        : away;
  }
}
