package kemudi.app.join;

import io.vertx.core.Vertx;
import java.security.KeyPair;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.model.join.Application;
import kemudi.model.join.Grant;
import kemudi.model.join.JoinToken;
import kemudi.model.join.Prospect;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Pem;

/// One run of `join`, as far as the server is concerned. Nothing changes anywhere before
/// [#complete].
public final class Joining implements AutoCloseable {
  private final JoinToken token;
  private final ServerDoor door;
  private final KeyPair keys = Pem.newKeyPair();

  /// Finds the token's server.
  public Joining(Vertx vertx, JoinToken token, InstantSource clock) {
    this.token = token;
    this.door = ServerDoor.find(vertx, token.hosts(), token.port(), token.authorityHash(), clock);
  }

  /// Throws whatever refusal a new node would get.
  public Prospect trial(Machine machine) {
    door.requireSameTime();
    return door.trial(application(machine));
  }

  /// Claims the node's name.
  public Membership complete(Machine machine) {
    Grant grant = door.apply(application(machine));
    return new Membership(
            token.hosts(), token.port(), door.authority(), Pem.of(keys.getPrivate()), grant)
        .preferring(List.of(door.host()));
  }

  /// For a machine that has joined before: its membership with the server's present addresses, or
  /// nothing if its Node has been deleted and it must join anew.
  public Optional<Membership> resume(Machine machine) {
    Membership had = Membership.read(machine.layout());
    if (!had.authorityHash().equals(token.authorityHash())) {
      throw new Problem(
          "other-cluster",
          "This machine is a node of another cluster than the token's",
          "Take it out of that one with `kemudi reset --yes`, then join.");
    }
    door.requireSameTime();
    Membership now = had.preferring(token.hosts()).preferring(List.of(door.host()));
    try {
      Membership renewed = now.renewed(door, address(machine));
      return Optional.of(renewed.grant().address().equals(had.grant().address()) ? now : renewed);
    } catch (Problem e) {
      if (e.code().equals("node-removed")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Application application(Machine machine) {
    return new Application(
        token.text(),
        machine.name(),
        address(machine),
        Pem.of(keys.getPublic()),
        machine.node().labels(),
        machine.node().taints());
  }

  private IpAddress address(Machine machine) {
    return machine
        .nodeIp()
        .or(() -> HostNetwork.addressToward(door.host()))
        .orElseGet(machine::address);
  }

  @Override
  public void close() {
    door.close();
  }
}
