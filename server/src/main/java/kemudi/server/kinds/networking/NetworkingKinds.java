package kemudi.server.kinds.networking;

import java.util.List;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class NetworkingKinds {
  private NetworkingKinds() {}

  public static List<KindRules<?>> all() {
    return List.of(
        new NetworkPolicyRules(),
        new IngressRules(),
        new IngressClassRules(),
        new ServiceCidrRules(),
        new IpAddressRules());
  }
}
