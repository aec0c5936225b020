package kemudi.model.ingress;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.networking.HTTPIngressPath;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressBackend;
import kemudi.model.api.networking.IngressRule;
import kemudi.model.api.networking.IngressSpec;
import kemudi.model.api.networking.IngressTLS;
import kemudi.model.api.networking.ServiceBackendPort;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.api.openshift.route.RouteSpec;
import kemudi.model.api.openshift.route.TLSConfig;
import kemudi.model.ingress.Handling.Plain;
import kemudi.model.ingress.Handling.Protocol;
import kemudi.model.ingress.Upstream.Target;
import kemudi.model.ingress.Verdict.Finding;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.IntOrString;

/// What one Ingress or Route asks for, before any other is heard.
///
/// @param fallback takes what no rule does
/// @param certificates by host
/// @param verdict what can be said of the object alone
public record Wish(
    List<Site> sites,
    Optional<Upstream> fallback,
    Map<String, SiteCertificate> certificates,
    Verdict verdict) {
  /// The front door compares no more of a path than this.
  public static final int LONGEST_PATH = 1024;

  public static Wish of(Route route, String domain) {
    RouteSpec spec = route.spec();
    Source source = Source.of(route);
    String host = Hosts.askedBy(route, domain).getFirst();
    Annotations annotations = new Annotations(route.annotations(), spec.tls() != null);
    List<Target> targets =
        Stream.concat(Stream.of(spec.to()), spec.alternateBackends().stream())
            .map(
                to ->
                    new Target(
                        new ObjectKey(route.namespace(), to.name()),
                        Optional.ofNullable(spec.portOrEmpty().targetPort()),
                        to.weightOr(1)))
            .toList();
    Handling handling =
        spec.tls() == null
            ? annotations.handling()
            : terminated(annotations.handling(), spec.tlsOrEmpty());
    List<Finding> warnings = new ArrayList<>();
    if (spec.httpHeaders() != null) {
      warnings.add(
          new Finding("FieldIgnored", "The built-in front door does not honour spec.httpHeaders."));
    }
    boolean terminates = spec.tls() != null && handling.protocol() != Protocol.PASSTHROUGH;
    return checked(
        List.of(Site.below(host, spec.path(), new Upstream(source, targets, handling))),
        Optional.empty(),
        terminates ? Map.of(host, certificate(source, spec.tlsOrEmpty())) : Map.of(),
        annotations.verdict(),
        warnings);
  }

  private static Handling terminated(Handling handling, TLSConfig tls) {
    Plain plain =
        switch (tls.insecureEdgeTerminationPolicy()) {
          case "Allow" -> handling.plain();
          case "Redirect" -> Plain.REDIRECT;
          default -> handling.plain() == Plain.REDIRECT ? Plain.REDIRECT : Plain.REFUSE;
        };
    Protocol protocol =
        switch (tls.termination()) {
          case "passthrough" -> Protocol.PASSTHROUGH;
          case "reencrypt" -> Protocol.REENCRYPT;
          default -> handling.protocol();
        };
    return handling.terminated(plain, protocol, tls.destinationCACertificate());
  }

  private static SiteCertificate certificate(Source source, TLSConfig tls) {
    if (tls.externalCertificate() != null) {
      return new SiteCertificate.InSecret(
          source, new ObjectKey(source.key().namespace(), tls.externalCertificateOrEmpty().name()));
    }
    return tls.certificate().isEmpty()
        ? new SiteCertificate.Unnamed(source)
        : new SiteCertificate.Inline(
            source, String.join("\n", tls.certificate(), tls.caCertificate(), tls.key()));
  }

  public static Wish of(Ingress ingress) {
    IngressSpec spec = ingress.spec();
    Source source = Source.of(ingress);
    Annotations annotations = new Annotations(ingress.annotations(), !spec.tls().isEmpty());
    Handling handling = annotations.handling();
    List<Finding> warnings = new ArrayList<>();
    Function<IngressBackend, Upstream> upstream =
        backend -> {
          if (backend.service() == null) {
            warnings.add(
                new Finding(
                    "FieldIgnored",
                    "The built-in front door serves no resource backend; name a Service."));
          }
          return new Upstream(source, targets(ingress.namespace(), backend), handling);
        };
    List<Site> sites = new ArrayList<>();
    for (IngressRule rule : spec.rules()) {
      String host = rule.host().isEmpty() ? Hosts.ANY : rule.host();
      for (HTTPIngressPath path : rule.httpOrEmpty().paths()) {
        Upstream to = upstream.apply(path.backend());
        sites.add(
            switch (path.pathTypeOr("")) {
              case "Exact" -> new Site(host, path.path(), true, to);
              case "Prefix" -> Site.below(host, path.path(), to);
              default -> Site.below(host, path.path().replaceFirst("/\\*$", ""), to);
            });
      }
    }
    return checked(
        sites,
        Optional.ofNullable(spec.defaultBackend()).map(upstream),
        certificates(ingress),
        annotations.verdict(),
        warnings);
  }

  private static List<Target> targets(String namespace, IngressBackend backend) {
    if (backend.service() == null) {
      return List.of();
    }
    ServiceBackendPort port = backend.serviceOrEmpty().port();
    IntOrString named =
        port.name().isEmpty()
            ? new IntOrString.Int(port.number())
            : new IntOrString.Text(port.name());
    return List.of(
        new Target(
            new ObjectKey(namespace, backend.serviceOrEmpty().name()), Optional.of(named), 1));
  }

  /// A certificate goes with the hosts of the rules, so that many namespaces can each hold a copy
  /// of one wildcard. Only an Ingress that answers for any host gets it for all that its `tls`
  /// lists.
  private static Map<String, SiteCertificate> certificates(Ingress ingress) {
    Source source = Source.of(ingress);
    List<String> ruled = Hosts.askedBy(ingress, "");
    boolean anyHost =
        ingress.spec().defaultBackend() != null
            || ingress.spec().rules().stream().anyMatch(rule -> rule.host().isEmpty());
    Map<String, SiteCertificate> listed = new TreeMap<>();
    for (IngressTLS tls : ingress.spec().tls()) {
      SiteCertificate certificate =
          tls.secretName().isEmpty()
              ? new SiteCertificate.Unnamed(source)
              : new SiteCertificate.InSecret(
                  source, new ObjectKey(ingress.namespace(), tls.secretName()));
      (tls.hosts().isEmpty() ? List.of(Hosts.ANY) : tls.hosts())
          .forEach(host -> listed.putIfAbsent(host, certificate));
    }
    Map<String, SiteCertificate> chosen = new TreeMap<>(listed);
    Set<String> named = Set.copyOf(ruled);
    chosen
        .keySet()
        .removeIf(
            host ->
                host.equals(Hosts.ANY) || !(anyHost || named.contains(Hosts.wildcardOver(host))));
    for (String host : ruled) {
      Stream.of(host, Hosts.wildcardOver(host), Hosts.ANY)
          .flatMap(name -> Stream.ofNullable(listed.get(name)))
          .findFirst()
          .ifPresent(certificate -> chosen.put(host, certificate));
    }
    return chosen;
  }

  private static Wish checked(
      List<Site> sites,
      Optional<Upstream> fallback,
      Map<String, SiteCertificate> certificates,
      Verdict annotated,
      List<Finding> warnings) {
    List<Site> usable =
        sites.stream().filter(site -> site.path().getBytes(UTF_8).length <= LONGEST_PATH).toList();
    if (usable.size() < sites.size()) {
      warnings.add(
          new Finding(
              "PathTooLong", "A path of more than " + LONGEST_PATH + " bytes is not served."));
    }
    return new Wish(
        usable,
        fallback,
        certificates,
        new Verdict(
            annotated.refusal(),
            Stream.concat(annotated.warnings().stream(), warnings.stream()).distinct().toList()));
  }
}
