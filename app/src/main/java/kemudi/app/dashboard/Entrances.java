package kemudi.app.dashboard;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.ingress.Hosts;
import kemudi.model.ingress.Site;
import kemudi.model.ingress.Source;
import kemudi.model.ingress.Wish;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;

/// The Services, Ingresses and Routes of some namespaces, and the URLs by which they lead in.
final class Entrances {
  /// One way to a Service through an Ingress or a Route.
  ///
  /// @param url "" for a wildcard, which is no address
  record Way(Source source, String url, ObjectKey service) {
    JsonObject json() {
      return JsonObject.of("kind", source.kind())
          .with("name", source.key().name())
          .with("url", url)
          .with("service", service.name());
    }
  }

  private final String host;
  private final Map<String, List<Service>> services;
  private final Map<ObjectKey, List<Way>> ways;

  /// Takes the host by which the browser came, since that is one that it can reach.
  Entrances(Glance glance, String namespace, String host) {
    this.host = host;
    this.services =
        glance.list(Service.TYPE, namespace).stream()
            .collect(Collectors.groupingBy(Service::namespace));
    this.ways =
        Stream.concat(
                glance.list(Ingress.TYPE, namespace).stream().flatMap(this::ways),
                glance.list(Route.TYPE, namespace).stream().flatMap(this::ways))
            .distinct()
            .collect(Collectors.groupingBy(Way::service));
  }

  List<Service> servicesOf(App app, List<Pod> pods) {
    return services.getOrDefault(app.object().namespace(), List.of()).stream()
        .filter(service -> app.isBehind(service, pods))
        .toList();
  }

  List<Way> waysTo(List<Service> some) {
    return some.stream()
        .flatMap(each -> ways.getOrDefault(each.key(), List.of()).stream())
        .toList();
  }

  /// An app's `services` and `urls`, those of its sites first.
  JsonObject describe(App app, List<Service> own) {
    List<String> urls =
        Stream.concat(
                waysTo(own).stream().map(Way::url).filter(url -> !url.isEmpty()),
                own.stream().flatMap(service -> urlsOf(service).stream()))
            .distinct()
            .toList();
    return app.json()
        .with("urls", JsonArray.ofStrings(urls))
        .with("services", JsonArray.ofStrings(own.stream().map(Service::name).toList()));
  }

  /// For each TCP port, its balancer's address, or else its node port.
  List<String> urlsOf(Service service) {
    List<String> balancers =
        service.status().loadBalancer().ingress().stream()
            .map(each -> each.hostname().isEmpty() ? each.ip() : each.hostname())
            .toList();
    List<String> urls = new ArrayList<>();
    for (ServicePort port : service.spec().ports()) {
      boolean secure =
          port.port() == Ports.HTTPS
              || port.name().startsWith("https")
              || port.appProtocolOr("").equals("https");
      if (!port.protocol().equals("TCP")) {
        continue;
      }
      if (!balancers.isEmpty()) {
        urls.add(
            url(secure, balancers.contains(host) ? host : balancers.getFirst(), port.port(), ""));
      } else if (port.nodePort() != 0) {
        urls.add(url(secure, host, port.nodePort(), ""));
      }
    }
    return urls;
  }

  private Stream<Way> ways(Ingress ingress) {
    Wish wish = Wish.of(ingress);
    Stream<Site> fallback = wish.fallback().map(to -> new Site(Hosts.ANY, "", false, to)).stream();
    return Stream.concat(wish.sites().stream(), fallback)
        .flatMap(site -> ways(site, site.host(), wish.certificates().containsKey(site.host())));
  }

  private Stream<Way> ways(Route route) {
    return Wish.of(route, "").sites().stream()
        .flatMap(site -> ways(site, route.spec().host(), route.spec().tls() != null));
  }

  private Stream<Way> ways(Site site, String name, boolean secure) {
    String url =
        name.isEmpty() || name.startsWith("*.")
            ? ""
            : url(
                secure,
                name.equals(Hosts.ANY) ? host : name,
                secure ? Ports.HTTPS : Ports.HTTP,
                site.path());
    return site.upstream().targets().stream()
        .map(target -> new Way(site.upstream().source(), url, target.service()));
  }

  private static String url(boolean secure, String host, int port, String path) {
    return (secure ? "https://" : "http://")
        + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host)
        + (port == (secure ? Ports.HTTPS : Ports.HTTP) ? "" : ":" + port)
        + (path.startsWith("/") ? path : "/" + path);
  }
}
