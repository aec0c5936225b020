package kemudi.node.context;

import io.vertx.core.Vertx;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.control.Overlay;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.workload.PodFacts;

/// Who this node is, and what its parts share.
///
/// @param address where other machines reach this one
/// @param client acts as `system:node:NAME`, in this process or across the network
/// @param informers started by whoever made them; while the server is away they are not synced
public record NodeContext(
    String name,
    IpAddress address,
    Layout layout,
    ClusterNetwork network,
    Client client,
    Informers informers,
    EventRecorder events,
    Timers timers,
    Vertx vertx) {

  /// The pods that this node is to run: those bound to it and its static ones, without their
  /// mirrors.
  public Informer<Pod> pods() {
    return podOverlay().seen();
  }

  /// The static pods, pinned over those that the API has for this node.
  public Overlay<Pod> podOverlay() {
    return informers.overlay(
        Pod.TYPE, Query.ALL.withField("spec.nodeName", name), PodFacts::isMirror);
  }
}
