package kemudi.app.doctor.workloads;

import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.apps.Deployment;
import kemudi.model.workload.StatusConditions;

/// Whether a workload's pods are those of its template, or are becoming so.
///
/// @param explained whether something else already says why they are not
record RolloutCheck(Herd herd, boolean explained) implements Check {
  @Override
  public String label() {
    return "rollout";
  }

  static boolean isHeldBack(Herd herd) {
    return herd.owner() instanceof Deployment deployment
        && deployment.spec().paused()
        && deployment.status().observedGeneration() >= deployment.metadata().generation()
        && deployment.status().updatedReplicas() < herd.wanted();
  }

  @Override
  public Verdict examine() {
    Suspect suspect = herd.suspect();
    String count = "%d of %d ready".formatted(herd.ready(), herd.wanted());
    if (isHeldBack(herd)) {
      return Verdict.broken(
          WorkloadCode.ROLLOUT_PAUSED.at(
              suspect,
              "The rollout of "
                  + suspect
                  + " is paused, so changes to its template do not reach its pods.",
              suspect.kubectl("rollout resume")));
    } else if (herd.ready() >= herd.wanted()) {
      return new Verdict.Sound(count);
    } else if (explained) {
      return new Verdict.Skipped(count);
    }
    return StatusConditions.find(herd.owner(), "Progressing")
        .filter(condition -> condition.status().equals("False"))
        .map(
            condition ->
                Verdict.broken(
                    WorkloadCode.ROLLOUT_STUCK.at(
                        suspect,
                        "The rollout of %s has stopped with %s: %s"
                            .formatted(suspect, count, Words.sentence(condition.message())),
                        suspect.kubectl("rollout undo"))))
        .orElse(new Verdict.Underway(count));
  }
}
