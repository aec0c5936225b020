package kemudi.app.daemon;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.machine.Machine;
import kemudi.app.settings.SettingsDesk;
import kemudi.model.client.Client;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.ControlPlane;
import kemudi.server.Fellowship;
import kemudi.server.auth.User;
import org.jspecify.annotations.Nullable;

/// Keeps a server reachable as its addresses and settings change, and as its certificates age.
final class Presence {
  /// What the node's certificate was made for.
  private record Issued(IpAddress address, Optional<String> publicAddress, Identity serving) {}

  private final Machine machine;
  private final ControlPlane server;
  private final Client admin;
  private final AdminLogin login;
  private final LocalNode node;
  private Whereabouts where;
  private @Nullable Issued issued;

  /// `first` is where the server was made to be.
  Presence(Machine machine, Whereabouts first, ControlPlane server, Client admin, LocalNode node) {
    this.machine = machine;
    this.where = first;
    this.server = server;
    this.admin = admin;
    this.login = new AdminLogin(machine.layout(), machine.name(), server);
    this.node = node;
  }

  /// Brings certificates, the API's endpoints and the node in line with where the machine is now.
  synchronized Whereabouts follow() {
    Settings settings = new SettingsDesk(admin).current();
    server.certifyFor(settings.get(Setting.CERTIFICATE_LIFETIME));
    Whereabouts now =
        Whereabouts.now(
            machine,
            Stream.concat(otherServers().stream(), server.workerAddresses().stream()).toList(),
            settings.get(Setting.PUBLIC_ADDRESS));
    if (now.address().isLoopback() && !where.address().isLoopback()) {
      now = where; // between losing one address and getting the next
    }
    server.moveTo(now.address(), now.names());
    if (!now.own().containsAll(where.own()) || !now.address().equals(where.address())) {
      server.callOnWorkers();
    }
    where = now;
    login.keep(now.address());
    Issued held = issued;
    if (held == null
        || !held.address().equals(now.address())
        || !held.publicAddress().equals(now.publicAddress())
        || server.authority().isDue(held.serving())) {
      held = issue(now);
      issued = held;
    }
    if (machine.role().runsPods()) {
      node.runAs(now.address(), held.serving());
    }
    return now;
  }

  List<String> hostsForJoining() {
    return Stream.concat(
            follow().forJoining().stream(), otherServers().stream().map(IpAddress::toString))
        .distinct()
        .toList();
  }

  private List<IpAddress> otherServers() {
    return server.fellowship().map(Fellowship::others).orElse(List.of());
  }

  private Issued issue(Whereabouts now) {
    List<String> hosts = new ArrayList<>(now.names());
    hosts.addAll(
        List.of(
            "docker-registry.default.svc",
            "docker-registry.default.svc." + machine.network().domain()));
    return new Issued(
        now.address(),
        now.publicAddress(),
        server
            .authority()
            .server(Subject.of(User.node(machine.name()).name(), "system:nodes"), hosts));
  }
}
