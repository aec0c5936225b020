package kemudi.app.doctor.machine;

import io.vertx.core.Vertx;
import java.net.URI;
import java.time.InstantSource;
import kemudi.app.doctor.nodes.NodeCode;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.join.Membership;
import kemudi.app.join.ServerDoor;
import kemudi.app.machine.Machine;
import kemudi.model.api.core.Node;
import kemudi.model.client.ApiException;
import kemudi.model.client.RemoteClient;
import kemudi.model.join.Grant;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;

/// Takes a worker's way to its server with the worker's own credentials, daemon or no daemon.
record ServerCheck(Machine machine, Membership membership, Vertx vertx, InstantSource clock) {
  Verdict examine() {
    try (ServerDoor door =
        ServerDoor.find(
            vertx, membership.hosts(), membership.port(), membership.authorityHash(), clock)) {
      door.requireSameTime();
      return admission(door.host() + ":" + membership.port());
    } catch (Problem e) {
      return Verdict.broken(
          switch (e.code()) {
            case "clock-wrong" ->
                NodeCode.CLOCK_WRONG.at(MachineCode.suspect(machine), e.what() + ".", e.nextStep());
            case "other-cluster" ->
                MachineCode.WORKER_REMOVED.on(
                    machine,
                    "The server at "
                        + membership.server()
                        + " is of another cluster than the one that this machine joined. It has been reset, or another has its address.",
                    "Run `sudo kemudi reset --yes` here, then `kemudi join` with a new token.");
            default -> MachineCode.WORKER_CUT_OFF.on(machine, e);
          });
    }
  }

  private Verdict admission(String server) {
    try (RemoteClient client =
        new RemoteClient(
            vertx, URI.create("https://" + server), membership.client(), "kemudi-doctor")) {
      client.get(Node.TYPE, ObjectKey.cluster(machine.name()));
      return new Verdict.Sound("answers at " + server);
    } catch (ApiException e) {
      return Verdict.broken(
          e.code() == 401
              ? MachineCode.WORKER_REMOVED.on(machine, Grant.removal(machine.name()))
              : MachineCode.WORKER_CUT_OFF.on(
                  machine,
                  "The API at " + server + " does not serve this node: " + e.getMessage(),
                  "Run `kemudi doctor` on the server."));
    }
  }
}
