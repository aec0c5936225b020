package kemudi.app.doctor.notices;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.networking.Ingress;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.model.client.Watch;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;

/// Reads what the `view` role reads in one namespace, and is refused everything else: secrets,
/// logs, probes, nodes and other namespaces.
record ViewersClient(Client client, String namespace) implements Client {
  private static final Set<String> VISIBLE =
      Stream.of(
              Pod.TYPE,
              Event.TYPE,
              ConfigMap.TYPE,
              PersistentVolumeClaim.TYPE,
              ReplicaSet.TYPE,
              ReplicationController.TYPE,
              Deployment.TYPE,
              StatefulSet.TYPE,
              DaemonSet.TYPE,
              Job.TYPE,
              CronJob.TYPE,
              Service.TYPE,
              EndpointSlice.TYPE,
              Ingress.TYPE)
          .map(ResourceType::groupResource)
          .collect(toUnmodifiableSet());

  @Override
  public JsonObject send(Call call) {
    if (!Set.of(Verb.GET, Verb.LIST).contains(call.verb())
        || !call.subresource().isEmpty()
        || !call.key().namespace().equals(namespace)
        || !VISIBLE.contains(call.type().groupResource())) {
      throw refusal();
    }
    return client.send(call);
  }

  @Override
  public Watch watch(Call call) {
    throw refusal();
  }

  private ApiException refusal() {
    return ApiException.of(403, "Forbidden", "a viewer of " + namespace + " may not see that");
  }
}
