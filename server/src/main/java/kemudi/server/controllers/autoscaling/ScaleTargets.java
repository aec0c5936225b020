package kemudi.server.controllers.autoscaling;

import kemudi.model.api.autoscaling.CrossVersionObjectReference;
import kemudi.model.api.autoscaling.HorizontalPodAutoscaler;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.controllers.garbage.ServedKinds;

/// Reads and sets the size of what an autoscaler names. Each call may throw an [ApiException].
record ScaleTargets(Client client, ServedKinds kinds) {
  /// The version does not matter, since every version of a kind shows the same objects.
  ResourceType<?> typeOf(CrossVersionObjectReference reference) {
    String apiVersion = reference.apiVersion();
    String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    return kinds.types().stream()
        .filter(type -> type.group().equals(group) && type.kind().equals(reference.kind()))
        .findFirst()
        .orElseThrow(
            () ->
                ApiException.badRequest(
                    "no matches for kind \"%s\" in group \"%s\""
                        .formatted(reference.kind(), group)));
  }

  Scale read(HorizontalPodAutoscaler scaler) {
    return Scale.TYPE.view(client.send(call(Verb.GET, scaler)));
  }

  void resize(HorizontalPodAutoscaler scaler, Scale seen, int replicas) {
    client.send(
        call(Verb.UPDATE, scaler)
            .withBody(seen.editSpec(spec -> spec.withReplicas(replicas)).json()));
  }

  /// Always within the autoscaler's namespace, so that none can resize a cluster-wide object.
  private Call call(Verb verb, HorizontalPodAutoscaler scaler) {
    CrossVersionObjectReference target = scaler.spec().scaleTargetRef();
    return Call.of(verb, typeOf(target), new ObjectKey(scaler.namespace(), target.name()))
        .withSubresource("scale");
  }
}
