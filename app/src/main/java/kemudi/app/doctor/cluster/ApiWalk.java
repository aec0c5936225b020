package kemudi.app.doctor.cluster;

import java.util.List;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.sight.Sight;

/// Everything that a write to the API may depend on.
public final class ApiWalk {
  private ApiWalk() {}

  public static Trail of(Sight sight) {
    return sight.walk(
        "the API",
        List.of(
            new StoreCheck(sight),
            new WebhookCheck(sight),
            new ApiServiceCheck(sight),
            new NamespaceCheck(sight)));
  }
}
