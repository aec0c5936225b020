package kemudi.server.kinds.autoscaling;

import java.util.List;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class AutoscalingKinds {
  private AutoscalingKinds() {}

  public static List<KindRules<?>> all() {
    return List.of(new AutoscalerRules(), new V1AutoscalerRules());
  }
}
