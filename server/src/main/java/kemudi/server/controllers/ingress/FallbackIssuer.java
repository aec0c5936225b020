package kemudi.server.controllers.ingress;

import static java.util.Objects.requireNonNullElse;

import java.security.KeyPair;
import java.security.PublicKey;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Secret;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.ingress.FallbackCertificates;
import kemudi.model.ingress.Hosts;
import kemudi.model.ingress.SiteMirror;
import kemudi.model.ingress.Sites;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import kemudi.model.settings.Setting;
import kemudi.server.context.ServerContext;

/// Has the cluster's CA certify each host that asks for TLS, so that it can be reached before its
/// own certificate exists, or with a broken one.
public final class FallbackIssuer implements Component {
  /// As many as surely fit in a Secret. The rest get the certificate for any host.
  private static final int MOST_HOSTS = 900;

  private static final Duration RECHECK = Duration.ofDays(1);

  private final ServerContext context;
  private final SiteMirror mirror;
  private final Informer<Secret> secret;
  private final Informer<Node> nodes;
  private final WorkQueue<ObjectKey> queue;

  /// What each certificate says, since reading one is slow. Used by the queue's one worker alone.
  private Map<String, X509Certificate> parsed = Map.of();

  public FallbackIssuer(ServerContext context, SiteMirror mirror) {
    this.context = context;
    this.mirror = mirror;
    ObjectKey key = FallbackCertificates.SECRET;
    secret =
        context
            .informers()
            .of(Secret.TYPE, Query.in(key.namespace()).withField("metadata.name", key.name()));
    nodes = context.informers().of(Node.TYPE);
    queue = new WorkQueue<>("ingress certificates", context.timers());
  }

  @Override
  public void start() {
    mirror.onChange(() -> queue.add(FallbackCertificates.SECRET));
    secret.onChange(_ -> queue.add(FallbackCertificates.SECRET));
    queue.add(FallbackCertificates.SECRET);
    queue.serve(1, this::reconcile);
  }

  private Next reconcile(ObjectKey key) {
    mirror.informers().forEach(Informer::awaitSynced);
    List.of(secret, nodes).forEach(Informer::awaitSynced);
    Sites sites = mirror.sites();
    Optional<Secret> stored = secret.find(key);
    if (sites.served().isEmpty()) {
      stored.ifPresent(context.client()::delete);
      return Next.DONE;
    }
    FallbackCertificates before = FallbackCertificates.in(stored.orElse(Secret.EMPTY));
    FallbackCertificates after = renewed(before, namesByHost(sites));
    if (stored.isEmpty()) {
      secret.awaitSeen(context.client().create(after.storedIn(Secret.TYPE.named(key))));
    } else if (!after.equals(before)) {
      secret.awaitSeen(context.client().update(after.storedIn(stored.get())));
    }
    return Next.after(RECHECK);
  }

  /// The certificate for any host names the domain of Routes, so those need none of their own.
  private Map<String, String> namesByHost(Sites sites) {
    String shared = "*." + mirror.settings().get(Setting.INGRESS_DOMAIN);
    List<String> machines = machineNames();
    Map<String, String> names = new TreeMap<>();
    names.put(Hosts.ANY, mayCertify(shared, machines) ? shared : "kemudi.invalid");
    sites.certificates().keySet().stream()
        .filter(host -> !Hosts.covers(shared, host) && mayCertify(host, machines))
        .limit(MOST_HOSTS)
        .forEach(host -> names.put(host, host));
    return names;
  }

  private List<String> machineNames() {
    List<String> names = new ArrayList<>(List.of("kubernetes", "kubernetes.default", "localhost"));
    names.addAll(context.config().otherNames());
    mirror.settings().get(Setting.PUBLIC_ADDRESS).ifPresent(names::add);
    nodes.list().forEach(node -> names.add(node.name()));
    return names;
  }

  /// Whoever trusts the CA takes its word for who is the API, a node or a Service.
  private boolean mayCertify(String host, List<String> machines) {
    return host.contains(".")
        && IpAddress.tryParse(host).isEmpty()
        && !host.endsWith(".svc")
        && !host.endsWith("." + context.config().network().domain())
        && machines.stream().noneMatch(name -> Hosts.covers(host, name));
  }

  private FallbackCertificates renewed(
      FallbackCertificates before, Map<String, String> namesByHost) {
    Map<String, X509Certificate> known = new HashMap<>();
    before
        .byHost()
        .values()
        .forEach(pem -> read(pem).ifPresent(certificate -> known.put(pem, certificate)));
    parsed = known;
    X509Certificate any = known.get(before.byHost().getOrDefault(Hosts.ANY, ""));
    String key = before.key();
    PublicKey publicKey;
    if (any == null || key.isEmpty()) {
      KeyPair keys = Pem.newKeyPair();
      key = Pem.of(keys.getPrivate());
      publicKey = keys.getPublic();
    } else {
      publicKey = any.getPublicKey();
    }
    Map<String, String> byHost = new TreeMap<>();
    namesByHost.forEach(
        (host, name) -> {
          String pem = before.byHost().getOrDefault(host, "");
          X509Certificate old = known.get(pem);
          byHost.put(
              host,
              old != null && isGood(old, name, publicKey)
                  ? pem
                  : context
                      .authority()
                      .certifyServer(Subject.of("kemudi-ingress"), publicKey, List.of(name)));
        });
    return new FallbackCertificates(key, byHost);
  }

  private Optional<X509Certificate> read(String pem) {
    try {
      return Optional.of(
          Optional.ofNullable(parsed.get(pem)).orElseGet(() -> Pem.certificate(pem)));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private boolean isGood(X509Certificate certificate, String name, PublicKey key) {
    Instant due =
        certificate.getNotAfter().toInstant().minus(CertificateAuthority.LEAF_LIFE.dividedBy(3));
    try {
      Collection<List<?>> names =
          requireNonNullElse(certificate.getSubjectAlternativeNames(), List.of());
      return context.timers().instant().isBefore(due)
          && certificate.getPublicKey().equals(key)
          && names.stream().anyMatch(each -> each.contains(name));
    } catch (CertificateParsingException _) {
      return false;
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
