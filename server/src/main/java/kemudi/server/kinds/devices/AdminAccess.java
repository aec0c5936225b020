package kemudi.server.kinds.devices;

import java.util.List;
import java.util.stream.IntStream;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.resource.DeviceRequest;
import kemudi.model.api.resource.ResourceClaimSpec;
import kemudi.model.client.Client;
import kemudi.model.object.ObjectKey;
import kemudi.server.validation.FieldErrors;

/// Lets only claims in a namespace that is labelled for it ask for devices that others are using.
record AdminAccess(Client client) {
  private static final String LABEL = "resource.kubernetes.io/admin-access";

  void validate(ResourceClaimSpec spec, String namespace, FieldErrors errors) {
    List<DeviceRequest> requests = spec.devices().requests();
    IntStream.range(0, requests.size())
        .filter(i -> requests.get(i).exactlyOrEmpty().adminAccessOr(false))
        .findFirst()
        .ifPresent(
            i ->
                require(
                    namespace,
                    errors.at("spec", "devices", "requests").index(i).at("adminAccess")));
  }

  void require(String namespace, FieldErrors errors) {
    if (client
        .find(Namespace.TYPE, ObjectKey.cluster(namespace))
        .filter(found -> "true".equals(found.labels().get(LABEL)))
        .isEmpty()) {
      errors.forbidden(
          "admin access to devices requires the `"
              + LABEL
              + ": true` label on the containing namespace");
    }
  }
}
