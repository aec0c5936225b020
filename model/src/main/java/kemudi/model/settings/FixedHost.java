package kemudi.model.settings;

import java.util.List;
import kemudi.model.net.IpAddress;

/// A name that the cluster's DNS answers with this address.
public record FixedHost(String name, IpAddress address) {
  static List<FixedHost> parseAll(String text) {
    return Assignment.parseAll(
        text,
        "nas.home=192.168.1.9",
        assignment ->
            IpAddress.tryParse(assignment.value())
                .map(address -> new FixedHost(assignment.name(), address)));
  }
}
