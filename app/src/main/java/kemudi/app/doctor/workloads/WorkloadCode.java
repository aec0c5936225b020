package kemudi.app.doctor.workloads;

import kemudi.app.doctor.report.Code;
import kemudi.app.doctor.report.Hop;

/// What can be wrong with a workload or a build, apart from its pods.
public enum WorkloadCode implements Code {
  WORKLOAD_MISSING(Hop.API),
  QUOTA_EXCEEDED(Hop.API),
  SERVICE_ACCOUNT_MISSING(Hop.API),
  POD_REFUSED(Hop.API),
  ROLLOUT_PAUSED(Hop.POD),
  ROLLOUT_STUCK(Hop.POD),
  JOB_FAILED(Hop.POD),
  BUILD_BLOCKED(Hop.IMAGE),
  BUILD_FAILED(Hop.IMAGE);

  private final Hop hop;

  WorkloadCode(Hop hop) {
    this.hop = hop;
  }

  @Override
  public Hop hop() {
    return hop;
  }
}
