package kemudi.server;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import kemudi.model.build.BuildPods;
import kemudi.model.control.Informers;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import kemudi.server.aggregation.Aggregator;
import kemudi.server.api.Api;
import kemudi.server.auth.User;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.Controllers;
import kemudi.server.controllers.builds.BuildController;
import kemudi.server.leadership.Election;
import kemudi.server.scheduler.Scheduler;
import org.jspecify.annotations.Nullable;

/// The controllers and the scheduler, which run on one server at a time.
final class Leading implements Election.Work {
  private final Lifecycle running = new Lifecycle();
  private final ApiServer server;
  private final Api acting;
  private final Informers informers;
  private final List<IpAddress> servers;
  private final List<Function<ServerContext, Component>> others;
  private volatile @Nullable Controllers controllers;

  /// A term that may end has informers of its own, whose handlers end with it. Their first lists
  /// also show all that the last leader did.
  Leading(
      ApiServer server,
      Api acting,
      boolean mayEnd,
      List<IpAddress> servers,
      List<Function<ServerContext, Component>> others) {
    ServerContext context = server.context();
    this.server = server;
    this.acting = acting;
    this.informers = mayEnd ? running.start(new Informers(context.client())) : context.informers();
    this.servers = servers;
    this.others = others;
  }

  @Override
  public void start() {
    ServerContext manager = contextFor("kube-controller-manager");
    Aggregator aggregator = server.aggregator();
    server.access().controllers(contextFor("kube-apiserver")).forEach(running::start);
    aggregator.controllers(contextFor("kube-apiserver")).forEach(running::start);
    controllers =
        running.start(
            new Controllers(
                manager, new CollectableKinds(server.kinds()), aggregator::get, servers));
    server.admission().controllers(manager).forEach(running::start);
    server
        .openShift()
        .controllers(contextFor("openshift-controller-manager"))
        .forEach(running::start);
    User builder = User.of(BuildPods.CONTROLLER, User.MASTERS);
    running.start(
        new BuildController(manager.withClient(acting.client(builder, "build-controller"))));
    running.start(new Scheduler(contextFor("kube-scheduler")));
    others.forEach(controller -> running.start(controller.apply(manager)));
  }

  /// What a part that acts on the running API gets: a name of its own, and the port in use.
  private ServerContext contextFor(String agent) {
    return server
        .context()
        .withClient(acting.client(User.API_SERVER, agent))
        .withInformers(informers)
        .withPort(server.port());
  }

  @Override
  public void serversAre(List<IpAddress> live) {
    requireNonNull(controllers).moveApi(live);
  }

  @Override
  public void close() {
    running.close();
  }
}
