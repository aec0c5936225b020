package kemudi.server.api;

import java.util.List;
import kemudi.server.admission.Admission;
import kemudi.server.auth.Authorizer;

/// Who decides on requests. They are set after the API exists, because they read through it.
public record Guards(Authorizer authorizer, List<Admission> admission) {
  static final Guards CLOSED = new Guards(Authorizer.MASTERS_ONLY, List.of());
}
