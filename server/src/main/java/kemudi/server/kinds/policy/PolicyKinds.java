package kemudi.server.kinds.policy;

import java.util.List;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class PolicyKinds {
  private PolicyKinds() {}

  public static List<KindRules<?>> all() {
    return List.of(
        new LimitRangeRules(),
        new ResourceQuotaRules(),
        new DisruptionBudgetRules(),
        new PriorityClassRules(),
        new RuntimeClassRules());
  }
}
