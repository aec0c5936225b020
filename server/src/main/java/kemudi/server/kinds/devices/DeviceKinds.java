package kemudi.server.kinds.devices;

import java.util.List;
import kemudi.model.client.Client;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class DeviceKinds {
  private DeviceKinds() {}

  public static List<KindRules<?>> all(Client client) {
    AdminAccess admin = new AdminAccess(client);
    return List.of(
        new DeviceClassRules(),
        new ResourceClaimRules(admin),
        new ClaimTemplateRules(admin),
        new ResourceSliceRules());
  }
}
