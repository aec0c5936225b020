package kemudi.server.kinds.batch;

import java.util.List;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class BatchKinds {
  private BatchKinds() {}

  public static List<KindRules<?>> all() {
    return List.of(new JobRules(), new CronJobRules());
  }
}
