package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressClass;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.ingress.IngressClasses;
import kemudi.model.ingress.Site;
import kemudi.model.ingress.Sites;
import kemudi.model.ingress.Source;
import kemudi.model.ingress.Upstream;
import kemudi.model.ingress.Wish;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.value.IntOrString;

/// Whether the front door takes an Ingress or a Route, and each of its rules leads to a Service.
record IngressCheck(Sight sight, Resource<?> object) implements Check {
  @Override
  public String label() {
    return Suspect.of(object).kind();
  }

  static Wish wish(Sight sight, Resource<?> object) {
    return object instanceof Route route
        ? Wish.of(route, domain(sight))
        : Wish.of((Ingress) object);
  }

  static String domain(Sight sight) {
    return ServiceCheck.settings(sight).get(Setting.INGRESS_DOMAIN);
  }

  private IngressClasses classes() {
    return new IngressClasses(sight.list(IngressClass.TYPE, ""));
  }

  /// Whether the built-in front door is the one to serve it.
  boolean isOurs() {
    return ServiceCheck.settings(sight).get(Setting.INGRESS) == Provider.BUILT_IN
        && (!(object instanceof Ingress ingress)
            || Verdicts.unlessForbidden(() -> classes().giveUs(ingress), true));
  }

  /// Each Service that it sends to.
  List<Upstream> upstreams() {
    Wish wish = wish(sight, object);
    return Stream.concat(wish.sites().stream().map(Site::upstream), wish.fallback().stream())
        .distinct()
        .toList();
  }

  @Override
  public Verdict examine() {
    List<Finding> findings = new ArrayList<>();
    if (object instanceof Ingress ingress) {
      Verdicts.unlessForbidden(
              () -> classes().missingFor(ingress).map(missing -> missing.message()),
              Optional.<String>empty())
          .ifPresent(message -> findings.add(unclassed(ingress, message)));
    }
    if (isOurs()) {
      // The same decision that the nodes make. Without the right to see rivals, it is judged alone.
      var alone = wish(sight, object).verdict();
      var verdict =
          Verdicts.unlessForbidden(
              () ->
                  Sites.of(
                          sight.list(Ingress.TYPE, ""),
                          sight.list(Route.TYPE, ""),
                          classes(),
                          ServiceCheck.settings(sight))
                      .verdicts()
                      .getOrDefault(Source.of(object), alone),
              alone);
      Stream.concat(
              verdict.refusal().stream(),
              verdict.warnings().stream()
                  .filter(warning -> warning.reason().equals("HostAlreadyClaimed")))
          .forEach(
              refusal ->
                  findings.add(
                      TrafficCode.INGRESS_REFUSED.at(
                          suspect(), refusal.message(), suspect().kubectl("edit"))));
    }
    upstreams().stream()
        .flatMap(upstream -> upstream.targets().stream())
        .distinct()
        .forEach(target -> gap(target).ifPresent(findings::add));
    String places = Words.list(wish(sight, object).sites().stream().map(Site::place));
    return Verdict.of(
        findings,
        (isOurs() ? "" : "left to another controller: ")
            + (places.isEmpty() ? "takes what no rule does" : places));
  }

  private Suspect suspect() {
    return Suspect.of(object);
  }

  private Finding unclassed(Ingress ingress, String message) {
    List<IngressClass> present = classes().all();
    JsonObject withoutOld =
        JsonObject.of(
            "metadata",
            JsonObject.of(
                "annotations", JsonObject.of("kubernetes.io/ingress.class", JsonNull.NULL)));
    return TrafficCode.INGRESS_CLASS_UNKNOWN.at(
        suspect(),
        "Nothing serves Ingress " + ingress.name() + ". " + message,
        Likeness.nearest(IngressClasses.nameIn(ingress), present.stream().map(IngressClass::name))
            .or(
                () ->
                    present.stream()
                        .sorted(Comparator.comparing(each -> !IngressClasses.isOurs(each)))
                        .map(IngressClass::name)
                        .findFirst())
            .map(
                name ->
                    Patches.merging(
                        suspect(),
                        (ingress.annotations().containsKey("kubernetes.io/ingress.class")
                                ? withoutOld
                                : JsonObject.EMPTY)
                            .with("spec", JsonObject.of("ingressClassName", name))))
            .orElse("kemudi config set ingress built-in"));
  }

  /// The port of a Service that a rule means. A Route names the pods' port before the Service's.
  Optional<ServicePort> portOf(Service service, Upstream.Target target) {
    List<ServicePort> ports =
        service.spec().ports().stream().filter(port -> port.protocol().equals("TCP")).toList();
    if (target.port().isEmpty()) {
      return ports.stream().findFirst();
    }
    IntOrString named = target.port().get();
    return Stream.concat(
            ports.stream()
                .filter(
                    port ->
                        object instanceof Route
                            && (named.equals(port.targetPort())
                                || Backend.of(sight, service, port).stream()
                                    .anyMatch(
                                        backend ->
                                            named.equals(IntOrString.of(backend.dock().port()))))),
            ports.stream()
                .filter(
                    port ->
                        named.equals(IntOrString.of(port.port()))
                            || named.equals(IntOrString.of(port.name()))))
        .findFirst();
  }

  private Optional<Finding> gap(Upstream.Target target) {
    String name = target.service().name();
    Optional<Service> service = sight.find(Service.TYPE, target.service());
    if (service.isEmpty()) {
      Optional<String> nearest =
          Likeness.nearest(
              name, sight.list(Service.TYPE, object.namespace()).stream().map(Service::name));
      return Optional.of(
          TrafficCode.INGRESS_BACKEND_MISSING.at(
              suspect(),
              "%s sends to Service %s, but namespace %s has none of that name.%s"
                  .formatted(
                      suspect(),
                      name,
                      object.namespace(),
                      nearest.map(it -> " The nearest is " + it + ".").orElse("")),
              nearest
                  .map(it -> rewriting(target, "name", Json.of(it)))
                  .orElseGet(
                      () ->
                          "Make Service "
                              + name
                              + " in that namespace, or name another in "
                              + suspect()
                              + ".")));
    }
    if (service.get().spec().type().equals("ExternalName")) {
      return Optional.of(
              TrafficCode.INGRESS_BACKEND_MISSING.at(
                  suspect(),
                  "%s sends to Service %s, an ExternalName, which the front door does not follow."
                      .formatted(suspect(), name),
                  "Make Service "
                      + name
                      + " again with no selector, and an EndpointSlice that lists the addresses."))
          .filter(_ -> isOurs());
    }
    // With no pod to show it, a number in a Route may be the pods' port under any name.
    boolean undecided =
        object instanceof Route
            && target.port().orElse(null) instanceof IntOrString.Int
            && service.get().spec().ports().stream()
                .anyMatch(
                    port ->
                        port.targetPort() instanceof IntOrString.Text
                            && Backend.of(sight, service.get(), port).isEmpty());
    if (undecided || portOf(service.get(), target).isPresent()) {
      return Optional.empty();
    }
    List<ServicePort> ports =
        service.get().spec().ports().stream()
            .filter(port -> port.protocol().equals("TCP"))
            .toList();
    return Optional.of(
        TrafficCode.INGRESS_PORT_UNKNOWN.at(
            suspect(),
            "%s sends to port %s of Service %s, which has %s."
                .formatted(
                    suspect(),
                    target.port().map(Object::toString).orElse("TCP"),
                    name,
                    ports.isEmpty()
                        ? "no TCP port"
                        : "only "
                            + Words.list(
                                ports.stream()
                                    .map(
                                        port ->
                                            port.port()
                                                + (port.name().isEmpty()
                                                    ? ""
                                                    : " (" + port.name() + ")")))),
            ports.stream()
                .min(
                    Comparator.comparing(
                        port -> !target.port().equals(Optional.ofNullable(port.targetPort()))))
                .map(
                    port ->
                        object instanceof Route
                            ? Patches.setting(
                                suspect(),
                                "/spec/port",
                                JsonObject.of(
                                    "targetPort",
                                    port.name().isEmpty()
                                        ? Json.of(port.port())
                                        : Json.of(port.name())))
                            : rewriting(
                                target, "port", JsonObject.EMPTY.with("number", port.port())))
                .orElse("Give Service " + name + " a TCP port.")));
  }

  /// The command that sets a field in every backend that is this target.
  private String rewriting(Upstream.Target target, String field, Json value) {
    List<String> pointers = new ArrayList<>();
    find(object.json().object("spec"), "/spec", target, pointers);
    return suspect()
        .kubectl(
            "patch",
            "--type=json",
            "-p",
            JsonArray.from(
                    pointers,
                    pointer ->
                        JsonObject.of("op", "add")
                            .with("path", pointer + "/" + field)
                            .with("value", value))
                .toString());
  }

  private void find(Json node, String pointer, Upstream.Target target, List<String> found) {
    if (node instanceof JsonArray array) {
      for (int i = 0; i < array.size(); i++) {
        find(array.get(i), pointer + "/" + i, target, found);
      }
    } else if (node instanceof JsonObject fields) {
      JsonObject port = fields.object("port");
      IntOrString named =
          port.string("name").isEmpty()
              ? IntOrString.of((int) port.integer("number"))
              : IntOrString.of(port.string("name"));
      if (fields.string("name").equals(target.service().name())
          && (object instanceof Route || target.port().equals(Optional.of(named)))) {
        found.add(pointer);
      } else {
        fields.forEach((key, child) -> find(child, pointer + "/" + key, target, found));
      }
    }
  }
}
