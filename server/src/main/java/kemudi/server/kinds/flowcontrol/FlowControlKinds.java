package kemudi.server.kinds.flowcontrol;

import java.util.List;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class FlowControlKinds {
  private FlowControlKinds() {}

  public static List<KindRules<?>> all() {
    return List.of(new FlowSchemaRules(), new PriorityLevelRules());
  }
}
