package kemudi.server.kinds.core;

import java.util.List;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class CoreKinds {
  private CoreKinds() {}

  public static List<KindRules<?>> all() {
    return List.of(
        new NamespaceRules(),
        new ConfigMapRules(),
        new SecretRules(),
        new EventRules(),
        new ModernEventRules(),
        new LeaseRules(),
        new ComponentStatusRules());
  }
}
