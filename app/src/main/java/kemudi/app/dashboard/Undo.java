package kemudi.app.dashboard;

import java.util.Comparator;
import java.util.function.ToLongFunction;
import kemudi.model.api.apps.ControllerRevision;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// Takes an app back one revision, by the requests that `kubectl rollout undo` makes.
record Undo(Client client) {
  private static final String REVISION = "deployment.kubernetes.io/revision";

  /// Returns the number of the revision whose template the app has again.
  long of(App app) {
    if (app.object().json().object("spec").isTrue("paused")) {
      throw ApiException.badRequest(app.object().name() + " is paused. Resume it first.");
    }
    return switch (app.object()) {
      case Deployment deployment -> {
        ReplicaSet earlier = previous(app, ReplicaSet.TYPE, Undo::revision);
        PodTemplateSpec template =
            earlier
                .spec()
                .template()
                .editMetadata(metadata -> metadata.removeFromLabels("pod-template-hash"));
        client.patch(
            Deployment.TYPE,
            deployment.key(),
            PatchType.JSON,
            JsonArray.of(
                JsonObject.of("op", "replace")
                    .with("path", "/spec/template")
                    .with("value", template.json())));
        yield revision(earlier);
      }
      case DeploymentConfig config -> {
        JsonObject request =
            JsonObject.of("name", config.name())
                .with("spec", JsonObject.EMPTY.with("includeTemplate", true));
        client.update(
            new DeploymentConfig(
                client.send(
                    Call.of(Verb.CREATE, DeploymentConfig.TYPE, config.key())
                        .withSubresource("rollback")
                        .withBody(request))));
        yield config.status().latestVersion() - 1;
      }
      default -> {
        ControllerRevision earlier =
            previous(app, ControllerRevision.TYPE, ControllerRevision::revision);
        client.patch(
            app.type(), app.object().key(), PatchType.STRATEGIC, earlier.json().object("data"));
        yield earlier.revision();
      }
    };
  }

  private <T extends Resource<T>> T previous(
      App app, ResourceType<T> type, ToLongFunction<T> number) {
    return client
        .list(type, Query.in(app.object().namespace()).withLabels(app.selector()))
        .items()
        .stream()
        .filter(each -> each.isControlledBy(app.object()))
        .sorted(Comparator.comparingLong(number).reversed())
        .skip(1)
        .findFirst()
        .orElseThrow(
            () ->
                ApiException.badRequest(
                    app.object().name() + " has no earlier revision to go back to."));
  }

  private static long revision(ReplicaSet set) {
    String text = set.annotations().getOrDefault(REVISION, "");
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
  }
}
