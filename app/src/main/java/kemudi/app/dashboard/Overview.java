package kemudi.app.dashboard;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.client.Client;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.net.NodeAddresses;
import kemudi.model.selector.Selector;
import kemudi.model.value.Quantity;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;
import kemudi.server.kinds.pod.PodColumns;

/// The first page, and the path of one app.
///
/// @param host by which the browser reached this server
record Overview(Client client, Loads loads, String host) {
  /// Takes "" for all namespaces.
  JsonObject ofCluster(String namespace) {
    Supplier<Map<String, JsonObject>> measuring = loads.measure(client);
    Glance glance = new Glance(client);
    Entrances entrances = new Entrances(glance, namespace, host);
    JsonArray apps =
        JsonArray.from(
            App.all(glance, namespace),
            app -> entrances.describe(app, entrances.servicesOf(app, List.of())));
    List<Node> nodes = glance.list(Node.TYPE, "");
    Map<String, Long> pods =
        (nodes.isEmpty() ? List.<Pod>of() : glance.list(Pod.TYPE, ""))
            .stream()
                .filter(pod -> !PodFacts.isFinished(pod))
                .collect(
                    Collectors.groupingBy(pod -> pod.spec().nodeName(), Collectors.counting()));
    Map<String, JsonObject> usage = measuring.get();
    return JsonObject.of("apps", apps)
        .with(
            "nodes",
            JsonArray.from(
                nodes,
                node -> {
                  JsonObject used = usage.getOrDefault(node.name(), JsonObject.EMPTY);
                  return describe(node)
                      .with("pods", pods.getOrDefault(node.name(), 0L))
                      .with("cpu", load(node, used, "cpu"))
                      .with("memory", load(node, used, "memory"));
                }))
        .with("hidden", glance.hidden());
  }

  JsonObject ofApp(App app) {
    Glance glance = new Glance(client);
    String namespace = app.object().namespace();
    Selector selector = app.selector();
    List<Pod> pods =
        glance.list(Pod.TYPE, namespace).stream()
            .filter(pod -> selector.matches(pod.labels()))
            .toList();
    Set<String> hosts = pods.stream().map(pod -> pod.spec().nodeName()).collect(Collectors.toSet());
    List<Node> nodes =
        glance.list(Node.TYPE, "").stream().filter(node -> hosts.contains(node.name())).toList();
    Entrances entrances = new Entrances(glance, namespace, host);
    List<Service> services = entrances.servicesOf(app, pods);
    List<Entrances.Way> ways = entrances.waysTo(services);
    List<String> targets =
        Stream.of(
                ways.stream().map(way -> target(way.source().kind(), way.source().key().name())),
                services.stream().map(service -> target("service", service.name())),
                targetsFor(app, pods))
            .flatMap(Function.identity())
            .distinct()
            .limit(Examination.MOST_TARGETS)
            .toList();
    return entrances
        .describe(app, services)
        .with("sites", JsonArray.from(ways, Entrances.Way::json))
        .with("services", JsonArray.from(services, each -> describe(each, entrances.urlsOf(each))))
        .with("pods", JsonArray.from(pods, Overview::describe))
        .with("nodes", JsonArray.from(nodes, Overview::describe))
        .with("targets", JsonArray.ofStrings(targets))
        .with("hidden", glance.hidden());
  }

  /// Doctor has no walk for a DeploymentConfig, so a few of its pods stand in, the unready first.
  private static Stream<String> targetsFor(App app, List<Pod> pods) {
    return app.object() instanceof DeploymentConfig
        ? pods.stream()
            .filter(PodFacts::isActive)
            .sorted(Comparator.comparing(PodFacts::isReady))
            .limit(4)
            .map(pod -> target("pod", pod.name()))
        : Stream.of(target(app.type().kind(), app.object().name()));
  }

  private static String target(String kind, String name) {
    return kind.toLowerCase(Locale.ROOT) + "/" + name;
  }

  private static JsonObject describe(Service service, List<String> urls) {
    return JsonObject.of("name", service.name())
        .with("type", service.spec().type())
        .with("clusterIP", service.spec().clusterIP())
        .with(
            "ports",
            JsonArray.ofStrings(
                service.spec().ports().stream()
                    .map(
                        port ->
                            port.port()
                                + (port.nodePort() == 0 ? "" : ":" + port.nodePort())
                                + "/"
                                + port.protocol())
                    .toList()))
        .with("urls", JsonArray.ofStrings(urls));
  }

  private static JsonObject describe(Pod pod) {
    return JsonObject.of("name", pod.name())
        .with("ready", PodFacts.isReady(pod))
        .with("status", PodColumns.status(pod))
        .with("node", pod.spec().nodeName());
  }

  private static JsonObject describe(Node node) {
    return JsonObject.of("name", node.name())
        .with("ready", StatusConditions.isTrue(node, "Ready"))
        .with("address", NodeAddresses.shown(node));
  }

  /// In cores or bytes.
  private static JsonObject load(Node node, JsonObject usage, String resource) {
    JsonObject load =
        JsonObject.of(
            "capacity", number(node.status().capacity().getOrDefault(resource, Quantity.ZERO)));
    return usage.has(resource)
        ? load.with("used", number(Quantity.parse(usage.string(resource))))
        : load;
  }

  private static Json number(Quantity quantity) {
    return new JsonNumber(quantity.amount().doubleValue());
  }
}
