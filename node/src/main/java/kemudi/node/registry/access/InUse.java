package kemudi.node.registry.access;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.net.Ports;
import kemudi.model.object.ResourceType;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;

/// The images that pods run, or that a workload would give its next pod.
///
/// @param tags each as `REPOSITORY:TAG`
public record InUse(Set<String> tags, Set<Digest> digests) {
  /// ReplicaSets come with their Deployments' history, which a rollback needs.
  private static final List<ResourceType<?>> HOLDERS =
      List.of(
          Pod.TYPE,
          Deployment.TYPE,
          ReplicaSet.TYPE,
          ReplicationController.TYPE,
          StatefulSet.TYPE,
          DaemonSet.TYPE,
          Job.TYPE,
          CronJob.TYPE);

  private static final Pattern DIGEST =
      Pattern.compile("@(sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128})$");

  static InUse in(Client client) {
    InUse found = new InUse(new HashSet<>(), new HashSet<>());
    for (ResourceType<?> type : HOLDERS) {
      try {
        client
            .list(type, Query.ALL)
            .items()
            .forEach(object -> found.gather(object.json().without("metadata")));
      } catch (ApiException e) {
        if (!e.isNotFound()) {
          throw RegistryError.Code.UNAVAILABLE.because(
              "cannot tell which images are in use: " + e.getMessage());
        }
      }
    }
    client.list(ImageStream.TYPE, Query.ALL).items().forEach(found::addAskedFor);
    return found;
  }

  /// A tag that a stream's spec asks for would only be fetched again.
  private void addAskedFor(ImageStream stream) {
    stream.spec().tags().stream()
        .filter(tag -> tag.from() != null)
        .forEach(tag -> tags.add(stream.key() + ":" + tag.name()));
  }

  private void gather(Json value) {
    if (value instanceof JsonArray array) {
      array.items().forEach(this::gather);
    } else if (value instanceof JsonObject object) {
      object.forEach(
          (key, inner) -> {
            if (inner instanceof JsonString && (key.equals("image") || key.equals("imageID"))) {
              add(object.string(key));
            } else {
              gather(inner);
            }
          });
    }
  }

  /// Any host on the registry's port is taken for one of ours: sparing too much loses nothing.
  private void add(String image) {
    DIGEST.matcher(image).results().forEach(match -> digests.add(Digest.parse(match.group(1))));
    try {
      ImageName name = ImageName.parse(image.replaceFirst("@.*", ""));
      String tagged = name.path() + ":" + name.reference();
      tags.add(RepositoryName.prefixFor(name.host()) + "/" + tagged);
      if (name.host().endsWith(":" + Ports.REGISTRY)) {
        tags.add(tagged);
      }
    } catch (RegistryError _) {
      // It names no image, and so keeps none.
    }
  }
}
