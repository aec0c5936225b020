package kemudi.server.controllers;

import java.util.List;
import kemudi.model.ingress.SiteMirror;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.addresses.AddressPublisher;
import kemudi.server.controllers.autoscaling.AutoscalerController;
import kemudi.server.controllers.autoscaling.Extensions;
import kemudi.server.controllers.balancers.LoadBalancerController;
import kemudi.server.controllers.bootstrap.Bootstrap;
import kemudi.server.controllers.bootstrap.NamespaceFurnisher;
import kemudi.server.controllers.bootstrap.RegistryService;
import kemudi.server.controllers.builds.BuildConfigController;
import kemudi.server.controllers.daemons.DaemonSetController;
import kemudi.server.controllers.deployments.DeploymentController;
import kemudi.server.controllers.disruption.BudgetController;
import kemudi.server.controllers.endpoints.EndpointsController;
import kemudi.server.controllers.endpoints.MirroringController;
import kemudi.server.controllers.expiry.EventExpiry;
import kemudi.server.controllers.expiry.FinishedPods;
import kemudi.server.controllers.folders.BuiltInClasses;
import kemudi.server.controllers.folders.FolderProvisioner;
import kemudi.server.controllers.garbage.GarbageCollector;
import kemudi.server.controllers.garbage.NamespaceDeleter;
import kemudi.server.controllers.garbage.ObjectGraph;
import kemudi.server.controllers.garbage.ServedKinds;
import kemudi.server.controllers.ingress.BuiltInIngressClass;
import kemudi.server.controllers.ingress.FallbackIssuer;
import kemudi.server.controllers.ingress.SiteStatus;
import kemudi.server.controllers.jobs.CronJobController;
import kemudi.server.controllers.jobs.JobController;
import kemudi.server.controllers.nodes.NodeMonitor;
import kemudi.server.controllers.nodes.PodRangeAllocator;
import kemudi.server.controllers.nodes.StrandedPods;
import kemudi.server.controllers.nodes.TaintEvictor;
import kemudi.server.controllers.replicas.ReplicaController;
import kemudi.server.controllers.stateful.StatefulSetController;
import kemudi.server.controllers.volumes.EphemeralClaims;
import kemudi.server.controllers.volumes.VolumeBinder;
import kemudi.server.controllers.volumes.VolumeProtection;

/// Every built-in controller. A new one is a class and a line in the list.
public final class Controllers implements Component {
  private final Bootstrap bootstrap;
  private final List<Component> controllers;
  private final Lifecycle running = new Lifecycle();

  /// Takes the addresses of the servers that are alive.
  public Controllers(
      ServerContext context, ServedKinds kinds, Extensions extensions, List<IpAddress> servers) {
    ObjectGraph graph = new ObjectGraph(context.client(), kinds);
    bootstrap = new Bootstrap(context, kinds.types(), servers);
    SiteMirror sites = new SiteMirror(context.informers());
    controllers =
        List.of(
            bootstrap,
            new RegistryService(context),
            new NamespaceFurnisher(context),
            new PodRangeAllocator(context),
            new NodeMonitor(context),
            new TaintEvictor(context),
            ReplicaController.ofReplicaSets(context),
            ReplicaController.ofReplicationControllers(context),
            new DeploymentController(context),
            new StatefulSetController(context),
            new DaemonSetController(context),
            new JobController(context),
            new CronJobController(context),
            new BuildConfigController(context),
            new BudgetController(context, kinds),
            new AutoscalerController(context, kinds, extensions),
            new BuiltInClasses(context),
            new FolderProvisioner(context),
            new VolumeBinder(context),
            new VolumeProtection(context),
            new EphemeralClaims(context),
            new EndpointsController(context),
            new MirroringController(context),
            new LoadBalancerController(context),
            new BuiltInIngressClass(context),
            new SiteStatus(context, sites),
            new FallbackIssuer(context, sites),
            new AddressPublisher(context),
            new StrandedPods(context),
            new FinishedPods(context, FinishedPods.MOST_KEPT),
            new EventExpiry(context),
            new GarbageCollector(context, graph),
            new NamespaceDeleter(context, graph),
            graph);
  }

  /// Returns once the objects that every cluster has are there, so that a pod can be created.
  @Override
  public void start() {
    controllers.forEach(running::start);
  }

  /// Points Service `default/kubernetes` at these servers.
  public void moveApi(List<IpAddress> servers) {
    bootstrap.moveApi(servers);
  }

  @Override
  public void close() {
    running.close();
  }
}
