package kemudi.app.doctor.report;

import java.util.Locale;

/// The places where a request or a pod can come to grief. Scripts match these names.
public enum Hop {
  DNS,
  INGRESS,
  SERVICE,
  ENDPOINTS,
  POLICY,
  RULES,
  PATH,
  NODE,
  SCHEDULE,
  IMAGE,
  STORAGE,
  POD,
  API;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
