package kemudi.app.dashboard;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.api.core.Service;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;

/// A workload that is meant to keep running, whichever its kind.
record App(ResourceType<?> type, Resource<?> object) {
  static final List<ResourceType<?>> TYPES =
      List.of(Deployment.TYPE, StatefulSet.TYPE, DaemonSet.TYPE, DeploymentConfig.TYPE);

  /// Takes a kind or its plural, in any case.
  static App get(Client client, String kind, ObjectKey key) {
    ResourceType<?> type =
        TYPES.stream()
            .filter(
                each ->
                    each.kind().equalsIgnoreCase(kind) || each.resource().equalsIgnoreCase(kind))
            .findFirst()
            .orElseThrow(
                () ->
                    ApiException.badRequest(
                        "\""
                            + kind
                            + "\" is no kind of app. Name one of "
                            + TYPES.stream()
                                .map(ResourceType::kind)
                                .collect(Collectors.joining(", "))
                            + "."));
    return new App(type, client.get(type, key));
  }

  static List<App> all(Glance glance, String namespace) {
    return TYPES.stream()
        .flatMap(type -> glance.list(type, namespace).stream().map(each -> new App(type, each)))
        .sorted(Comparator.comparing(app -> app.object().key()))
        .toList();
  }

  private JsonObject spec() {
    return object.json().object("spec");
  }

  private PodTemplateSpec template() {
    return new PodTemplateSpec(spec().object("template"));
  }

  Selector selector() {
    return object instanceof DeploymentConfig config
        ? Selector.of(config.spec().selector())
        : Selector.of(new LabelSelector(spec().object("selector")));
  }

  /// By the labels of its template, or of one of these pods, to which controllers add their own.
  boolean isBehind(Service service, List<Pod> pods) {
    Selector selector = Selector.of(service.spec().selector());
    return !selector.selectsEverything()
        && (selector.matches(template().metadata().labels())
            || pods.stream().anyMatch(pod -> selector.matches(pod.labels())));
  }

  JsonObject json() {
    JsonObject status = object.json().object("status");
    boolean everywhere = object instanceof DaemonSet;
    return JsonObject.of("namespace", object.namespace())
        .with("name", object.name())
        .with("kind", type.kind())
        .with("ready", status.integer(everywhere ? "numberReady" : "readyReplicas"))
        .with(
            "wanted",
            everywhere ? status.integer("desiredNumberScheduled") : spec().integer("replicas"))
        .with(
            "images",
            JsonArray.ofStrings(
                template().spec().containers().stream().map(Container::image).distinct().toList()));
  }
}
