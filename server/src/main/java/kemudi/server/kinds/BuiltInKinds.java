package kemudi.server.kinds;

import java.util.ArrayList;
import java.util.List;
import kemudi.server.context.ServerContext;
import kemudi.server.kinds.admissionregistration.AdmissionKinds;
import kemudi.server.kinds.apps.AppsKinds;
import kemudi.server.kinds.autoscaling.AutoscalingKinds;
import kemudi.server.kinds.batch.BatchKinds;
import kemudi.server.kinds.build.BuildKinds;
import kemudi.server.kinds.core.CoreKinds;
import kemudi.server.kinds.devices.DeviceKinds;
import kemudi.server.kinds.flowcontrol.FlowControlKinds;
import kemudi.server.kinds.networking.NetworkingKinds;
import kemudi.server.kinds.node.NodeKinds;
import kemudi.server.kinds.pod.PodKinds;
import kemudi.server.kinds.policy.PolicyKinds;
import kemudi.server.kinds.route.RouteRules;
import kemudi.server.kinds.service.ServiceKinds;
import kemudi.server.kinds.storage.StorageKinds;
import kemudi.server.rules.KindRules;
import kemudi.server.streams.Streams;

/// The list of every kind that a server has from its start.
public final class BuiltInKinds {
  private BuiltInKinds() {}

  public static List<KindRules<?>> all(ServerContext context, Streams streams) {
    List<KindRules<?>> kinds = new ArrayList<>();
    kinds.addAll(CoreKinds.all());
    kinds.addAll(NodeKinds.all(streams.ofNodes()));
    kinds.addAll(PodKinds.all(context, streams.ofPods()));
    kinds.addAll(ServiceKinds.all(context, streams.ofServices()));
    kinds.addAll(AppsKinds.all());
    kinds.addAll(BatchKinds.all());
    kinds.addAll(BuildKinds.all(context, streams));
    kinds.addAll(NetworkingKinds.all());
    kinds.add(new RouteRules(context.client()));
    kinds.addAll(PolicyKinds.all());
    kinds.addAll(StorageKinds.all());
    kinds.addAll(AutoscalingKinds.all());
    kinds.addAll(DeviceKinds.all(context.client()));
    kinds.addAll(FlowControlKinds.all());
    kinds.addAll(AdmissionKinds.all());
    return kinds;
  }
}
