package kemudi.model.settings;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.net.PortRange;

/// One cluster setting. Every setting is a constant here and an item of [#ALL].
///
/// @param fallback its value until someone sets another, in the form that people type
/// @param parser throws [IllegalArgumentException], saying what it expects, for a wrong value
public record Setting<T>(
    String name, String fallback, String description, Function<String, T> parser) {
  public static final Setting<PortRange> NODE_PORT_RANGE =
      new Setting<>(
          "service-node-port-range",
          "30000-32767",
          "The ports that NodePort Services may use.",
          PortRange::parse);

  public static final Setting<Ranges> API_SOURCES =
      new Setting<>(
          "api-sources",
          "any",
          "Who outside the cluster may reach the API and the nodes' own port: any, none, or addresses and ranges.",
          Ranges::parse);

  public static final Setting<Ranges> API_ADDRESSES =
      new Setting<>(
          "api-addresses",
          "any",
          "At which of the machines' addresses they may reach the API and the nodes' own port: any, none, or addresses and ranges.",
          Ranges::parse);

  public static final Setting<Ranges> REGISTRY_SOURCES =
      new Setting<>(
          "registry-sources",
          "any",
          "Who outside the cluster may reach the registry: any, none, or addresses and ranges.",
          Ranges::parse);

  public static final Setting<Ranges> REGISTRY_ADDRESSES =
      new Setting<>(
          "registry-addresses",
          "any",
          "At which of the machines' addresses they may reach the registry: any, none, or addresses and ranges.",
          Ranges::parse);

  public static final Setting<Ranges> NODE_PORT_SOURCES =
      new Setting<>(
          "node-port-sources",
          "any",
          "Who outside the cluster may reach node ports: any, none, or addresses and ranges.",
          Ranges::parse);

  public static final Setting<Ranges> NODE_PORT_ADDRESSES =
      new Setting<>(
          "node-port-addresses",
          "any",
          "At which of the machines' addresses they may reach node ports: any, none, or addresses and ranges.",
          Ranges::parse);

  public static final Setting<Provider> POD_NETWORK =
      new Setting<>(
          "pod-network",
          "built-in",
          "Who gives pods their links and routes: built-in, or other for the CNI configuration in /etc/cni/net.d.",
          Provider::parse);

  public static final Setting<Provider> LOAD_BALANCER =
      new Setting<>(
          "load-balancer",
          "built-in",
          "Who serves LoadBalancer Services that name no class: built-in, on the nodes' addresses, or other.",
          Provider::parse);

  public static final Setting<Provider> INGRESS =
      new Setting<>(
          "ingress",
          "built-in",
          "Who serves Ingresses and Routes on ports 80 and 443 of the nodes: built-in, or other.",
          Provider::parse);

  public static final Setting<String> INGRESS_DOMAIN =
      new Setting<>(
          "ingress-domain",
          "apps.localhost",
          "The domain in which a new Route that names no host gets NAME-NAMESPACE.",
          PlainValues::domain);

  public static final Setting<Integer> LOST_NODE_SECONDS =
      new Setting<>(
          "lost-node-seconds",
          "3",
          "How long a node may leave its peers' probes unanswered before they stop sending to its pods; 0 for ever.",
          PlainValues::seconds);

  public static final Setting<List<StubDomain>> DNS_STUB_DOMAINS =
      new Setting<>(
          "dns-stub-domains",
          "",
          "Domains that have DNS servers of their own, as corp.example=10.0.0.53,lab=10.0.0.54:5353.",
          StubDomain::parseAll);

  public static final Setting<List<FixedHost>> DNS_HOSTS =
      new Setting<>(
          "dns-hosts",
          "",
          "Names that pods resolve to fixed addresses, as nas.home=192.168.1.9,db=10.0.0.5.",
          FixedHost::parseAll);

  public static final Setting<Optional<String>> PUBLIC_ADDRESS =
      new Setting<>(
          "public-address",
          "",
          "The server's name or address in front of NAT, for certificates, tokens, kubeconfigs and printed URLs.",
          PlainValues::host);

  public static final Setting<Provider> STORAGE =
      new Setting<>(
          "storage",
          "built-in",
          "Who provides the default StorageClass: built-in, as folders on the nodes, or other.",
          Provider::parse);

  public static final Setting<String> STORAGE_FOLDER =
      new Setting<>(
          "storage-folder",
          "",
          "Where nodes put new built-in volumes; if empty, under volumes in their data folder.",
          PlainValues::folder);

  public static final Setting<Threshold> EVICTION_MEMORY =
      new Setting<>(
          "eviction-memory",
          "100Mi",
          "A node with less memory available evicts pods; 0 for never.",
          Threshold::parse);

  public static final Setting<Threshold> EVICTION_DISK =
      new Setting<>(
          "eviction-disk",
          "5%,2Gi",
          "A node with less free disk space than the least of these evicts pods; 0 for never.",
          Threshold::parse);

  public static final Setting<Threshold> EVICTION_INODES =
      new Setting<>(
          "eviction-inodes",
          "5%,100k",
          "A node with fewer free inodes than the least of these evicts pods; 0 for never.",
          Threshold::parse);

  public static final Setting<Threshold> EVICTION_PIDS =
      new Setting<>(
          "eviction-pids",
          "5%",
          "A node with fewer free process ids evicts pods; 0 for never.",
          Threshold::parse);

  public static final Setting<Threshold> IMAGE_CLEANUP_DISK =
      new Setting<>(
          "image-cleanup-disk",
          "15%,10Gi",
          "A node with less free disk space than the least of these removes unused images that it can pull again.",
          Threshold::parse);
  public static final Setting<Audience> EXTRA_GROUPS =
      new Setting<>(
          "show-extra-groups",
          "kubectl-and-oc",
          "Which clients discovery tells of the old and the OpenShift API groups: kubectl-and-oc, all or none.",
          Audience::parse);

  public static final Setting<Provider> REGISTRY =
      new Setting<>(
          "registry",
          "built-in",
          "Who has port 5000 of the nodes and the name docker-registry.default: built-in, or other.",
          Provider::parse);

  public static final Setting<Long> REGISTRY_SIZE_LIMIT =
      new Setting<>(
          "registry-size-limit",
          "0",
          "How much the registry may hold, such as 20Gi; 0 for as much as its disk does.",
          RegistryValues::bytes);

  public static final Setting<Integer> REGISTRY_KEEP_LAST =
      new Setting<>(
          "registry-keep-last",
          "0",
          "How many of a repository's newest tags stay, besides the images in use; 0 for all.",
          RegistryValues::count);

  public static final Setting<Optional<CertificateFiles>> REGISTRY_CERTIFICATE =
      new Setting<>(
          "registry-certificate",
          "",
          "Your own certificate for the registry, as files on each node: /path/fullchain.pem,/path/key.pem.",
          CertificateFiles::parse);

  public static final Setting<List<RegistryMirror>> PULL_MIRRORS =
      new Setting<>(
          "pull-mirrors",
          "",
          "Places to try before outside registries, as docker.io=https://mirror.example.",
          RegistryMirror::parseAll);

  public static final Setting<List<String>> PULL_PLAIN_HTTP =
      new Setting<>(
          "pull-plain-http",
          "",
          "Outside registries that have no TLS, as 10.0.0.5:5001,old.example.",
          RegistryValues::hosts);

  public static final Setting<String> PULL_AUTHORITIES =
      new Setting<>(
          "pull-authorities",
          "",
          "Certificate authorities to trust for outside registries and mirrors, as PEM text.",
          RegistryValues::authorities);

  public static final Setting<Optional<URI>> PULL_PROXY =
      new Setting<>(
          "pull-proxy",
          "",
          "The proxy for pulls from outside registries, as http://proxy.example:3128.",
          RegistryValues::proxy);

  public static final Setting<List<String>> PULL_NO_PROXY =
      new Setting<>(
          "pull-no-proxy",
          "",
          "Hosts, domains and ranges that pulls reach without the proxy.",
          RegistryValues::unproxied);

  public static final Setting<Duration> SNAPSHOT_EVERY =
      new Setting<>(
          "snapshot-every",
          "6h",
          "How often each server saves objects and keys, if they have changed, as 30m, 6h or 1d; 0 for never.",
          PlainValues::interval);

  public static final Setting<Integer> SNAPSHOT_KEEP =
      new Setting<>(
          "snapshot-keep",
          "8",
          "How many of a server's newest snapshots stay; 0 for all.",
          RegistryValues::count);

  public static final Setting<String> SNAPSHOT_FOLDER =
      new Setting<>(
          "snapshot-folder",
          "",
          "Where servers put snapshots; if empty, under snapshots in their data folder.",
          PlainValues::folder);
  public static final Setting<Duration> CERTIFICATE_LIFETIME =
      new Setting<>(
          "certificate-lifetime",
          "365d",
          "How long the certificates of servers, nodes and admin.kubeconfig last. Each is renewed after two thirds of it.",
          Lifetimes::ofCertificates);

  public static final Setting<String> OIDC_ISSUER =
      new Setting<>(
          "oidc-issuer",
          "",
          "The https URL of an OpenID Connect provider whose ID tokens sign users in. It needs oidc-client-id.",
          OidcValues::issuer);

  public static final Setting<String> OIDC_CLIENT_ID =
      new Setting<>(
          "oidc-client-id", "", "The audience that an ID token must have.", String::strip);

  public static final Setting<String> OIDC_USERNAME_CLAIM =
      new Setting<>(
          "oidc-username-claim", "sub", "The claim that names the user.", OidcValues::claim);

  public static final Setting<String> OIDC_USERNAME_PREFIX =
      new Setting<>(
          "oidc-username-prefix",
          "",
          "What goes before that name; - for nothing. If empty, ISSUER# or for the claim email nothing.",
          OidcValues::prefix);

  public static final Setting<String> OIDC_GROUPS_CLAIM =
      new Setting<>(
          "oidc-groups-claim",
          "",
          "The claim that lists the user's groups, if any does.",
          String::strip);

  public static final Setting<String> OIDC_GROUPS_PREFIX =
      new Setting<>(
          "oidc-groups-prefix", "", "What goes before each of those groups.", OidcValues::prefix);

  public static final Setting<Map<String, String>> OIDC_REQUIRED_CLAIMS =
      new Setting<>(
          "oidc-required-claims",
          "",
          "Claims that an ID token must have, as hd=example.com,tier=staff.",
          OidcValues::claims);

  public static final Setting<String> OIDC_AUTHORITIES =
      new Setting<>(
          "oidc-authorities",
          "",
          "Certificate authorities to trust for the provider instead of the system's, as PEM text.",
          RegistryValues::authorities);

  public static final List<Setting<?>> ALL =
      List.of(
          PUBLIC_ADDRESS,
          NODE_PORT_RANGE,
          API_SOURCES,
          API_ADDRESSES,
          REGISTRY_SOURCES,
          REGISTRY_ADDRESSES,
          NODE_PORT_SOURCES,
          NODE_PORT_ADDRESSES,
          POD_NETWORK,
          LOAD_BALANCER,
          INGRESS,
          INGRESS_DOMAIN,
          LOST_NODE_SECONDS,
          STORAGE,
          STORAGE_FOLDER,
          SNAPSHOT_EVERY,
          SNAPSHOT_KEEP,
          SNAPSHOT_FOLDER,
          EVICTION_MEMORY,
          EVICTION_DISK,
          EVICTION_INODES,
          EVICTION_PIDS,
          IMAGE_CLEANUP_DISK,
          EXTRA_GROUPS,
          REGISTRY,
          REGISTRY_SIZE_LIMIT,
          REGISTRY_KEEP_LAST,
          REGISTRY_CERTIFICATE,
          PULL_MIRRORS,
          PULL_PLAIN_HTTP,
          PULL_AUTHORITIES,
          PULL_PROXY,
          PULL_NO_PROXY,
          DNS_STUB_DOMAINS,
          DNS_HOSTS,
          CERTIFICATE_LIFETIME,
          OIDC_ISSUER,
          OIDC_CLIENT_ID,
          OIDC_USERNAME_CLAIM,
          OIDC_USERNAME_PREFIX,
          OIDC_GROUPS_CLAIM,
          OIDC_GROUPS_PREFIX,
          OIDC_REQUIRED_CLAIMS,
          OIDC_AUTHORITIES);

  public static Optional<Setting<?>> named(String name) {
    return ALL.stream().filter(setting -> setting.name().equals(name)).findFirst();
  }
}
