package kemudi.app.join;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.security.KeyPair;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.model.host.SafeFiles;
import kemudi.model.join.Application;
import kemudi.model.join.Grant;
import kemudi.model.join.JoinToken;
import kemudi.model.join.Prospect;
import kemudi.model.join.ServerGrant;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Pem;
import kemudi.server.etcd.Etcd;

/// One run of `join`, as far as the server is concerned. Nothing changes anywhere before
/// [#complete].
public final class Joining implements AutoCloseable {
  private static final int MOST_TRIES = 60;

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

  /// The address that a server keeps, as the others know it by that.
  public IpAddress serverAddress(Machine machine) {
    return address(machine);
  }

  /// Adds the machine to etcd as a learner, and stores the cluster's keys. The cluster takes one
  /// server at a time, so this may wait for another.
  public void completeAsServer(Machine machine, Consumer<String> progress) throws IOException {
    ServerGrant grant = awaitTurn(application(machine), progress);
    Etcd.discard(machine.layout());
    for (Map.Entry<String, String> file : grant.files().entrySet()) {
      SafeFiles.writeSecret(machine.layout().data().resolve(file.getKey()), file.getValue());
    }
  }

  private ServerGrant awaitTurn(Application application, Consumer<String> progress) {
    for (int tries = 1; ; tries++) {
      try {
        return door.applyAsServer(application);
      } catch (Problem e) {
        if (!e.code().equals(ServerGrant.BUSY) || tries == MOST_TRIES) {
          throw e;
        }
      }
      if (tries == 1) {
        progress.accept("Waiting for the servers to be ready for another");
      }
      try {
        Thread.sleep(Duration.ofSeconds(1));
      } catch (InterruptedException e) {
        throw new Stopped(e);
      }
    }
  }

  /// Throws unless a machine that is a server already is one of the token's cluster.
  public void requireOwnCluster(Machine server) {
    CertificateAuthority own =
        CertificateAuthority.open(
            server.layout().data().resolve("pki/ca.pem"), "kemudi-ca", InstantSource.system());
    if (!JoinToken.hashOf(own.certificate()).equals(token.authorityHash())) {
      throw MachineFiles.alreadyAServer();
    }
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
