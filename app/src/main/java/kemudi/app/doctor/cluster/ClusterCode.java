package kemudi.app.doctor.cluster;

import kemudi.app.doctor.report.Code;
import kemudi.app.doctor.report.Hop;

/// What can be wrong with what the API rests on.
public enum ClusterCode implements Code {
  STORE_MEMBER_AWAY,
  STORE_FULL,
  STORE_ALARM,
  WEBHOOK_WITHOUT_BACKEND,
  WEBHOOK_UNTRUSTED,
  APISERVICE_UNAVAILABLE,
  NAMESPACE_STUCK;

  @Override
  public Hop hop() {
    return Hop.API;
  }
}
