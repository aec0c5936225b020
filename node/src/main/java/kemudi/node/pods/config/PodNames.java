package kemudi.node.pods.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodDNSConfig;
import kemudi.model.net.ClusterNetwork;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.runtime.Cri;

/// What a pod calls itself and how it looks up others: host name, `hosts` and `resolv.conf`.
public record PodNames(Pod pod, ClusterNetwork network) {
  private static final int LONGEST_LABEL = 63;
  private static final int LONGEST_HOSTNAME = 64;
  static final int MOST_SERVERS = 3;
  private static final int MOST_SEARCHES = 32;

  private String shortName() {
    String name = pod.spec().hostname().isEmpty() ? pod.name() : pod.spec().hostname();
    return name.length() <= LONGEST_LABEL
        ? name
        : name.substring(0, LONGEST_LABEL).replaceFirst("[-.]+$", "");
  }

  private Optional<String> fullName() {
    return Optional.of(pod.spec().subdomain())
        .filter(subdomain -> !subdomain.isEmpty())
        .map(
            subdomain ->
                String.join(".", shortName(), subdomain, pod.namespace(), "svc", network.domain()));
  }

  /// What the kernel is told; "" for a pod that has the machine's.
  String hostname() {
    String name =
        pod.spec()
            .hostnameOverrideOr(
                fullName().filter(_ -> pod.spec().setHostnameAsFQDNOr(false)).orElse(shortName()));
    if (name.length() > LONGEST_HOSTNAME) {
      throw Refusal.ofConfig(
          "failed to construct FQDN from pod hostname and cluster domain, FQDN %s is too long (64 characters is the max, %d characters requested)"
              .formatted(name, name.length()));
    }
    return pod.spec().hostNetwork() ? "" : name;
  }

  /// The pod's `/etc/hosts`. One on the machine's network starts from the machine's file.
  public String hosts(List<String> addresses, Supplier<String> machines) {
    StringBuilder text = new StringBuilder();
    if (pod.spec().hostNetwork()) {
      text.append("# Kubernetes-managed hosts file (host network).\n")
          .append(machines.get().stripTrailing())
          .append('\n');
    } else {
      text.append(
          """
          # Kubernetes-managed hosts file.
          127.0.0.1\tlocalhost
          ::1\tlocalhost ip6-localhost ip6-loopback
          fe00::0\tip6-localnet
          fe00::0\tip6-mcastprefix
          fe00::1\tip6-allnodes
          fe00::2\tip6-allrouters
          """);
      String names =
          pod.spec()
              .hostnameOverrideOr(fullName().map(name -> name + "\t").orElse("") + shortName());
      addresses.forEach(address -> text.append(address).append('\t').append(names).append('\n'));
    }
    if (!pod.spec().hostAliases().isEmpty()) {
      text.append("\n# Entries added by HostAliases.\n");
      pod.spec()
          .hostAliases()
          .forEach(
              alias ->
                  text.append(alias.ip())
                      .append('\t')
                      .append(String.join("\t", alias.hostnames()))
                      .append('\n'));
    }
    return text.toString();
  }

  /// The pod's resolver settings, given the text of the machine's `resolv.conf`.
  Cri.Dns dns(String machines) {
    String policy = pod.spec().dnsPolicy();
    Cri.Dns machine = policy.equals("None") ? Cri.Dns.getDefaultInstance() : parse(machines);
    boolean cluster =
        switch (policy) {
          case "None", "Default" -> false;
          case "ClusterFirstWithHostNet" -> true;
          default -> !pod.spec().hostNetwork();
        };
    List<String> servers = new ArrayList<>(machine.getServersList());
    List<String> searches = new ArrayList<>(machine.getSearchesList());
    Map<String, String> options = new LinkedHashMap<>();
    if (cluster) {
      servers.clear();
      searches.addAll(
          0,
          List.of(
              pod.namespace() + ".svc." + network.domain(),
              "svc." + network.domain(),
              network.domain()));
      options.put("ndots", "ndots:5");
    } else {
      machine.getOptionsList().forEach(option -> options.put(option.split(":", -1)[0], option));
    }
    if (!pod.spec().hostNetwork()) { // the machine's loopback is not the pod's
      servers.removeIf(server -> server.startsWith("127.") || server.equals("::1"));
    }
    if (cluster || (servers.isEmpty() && !pod.spec().hostNetwork() && !policy.equals("None"))) {
      servers.add(network.dnsAddress().toString()); // which forwards to the machine's resolvers
    }
    PodDNSConfig own = pod.spec().dnsConfigOrEmpty();
    servers.addAll(own.nameservers());
    searches.addAll(own.searches());
    own.options()
        .forEach(
            option ->
                options.put(
                    option.name(),
                    option.valueOr("").isEmpty()
                        ? option.name()
                        : option.name() + ":" + option.valueOr("")));
    return Cri.Dns.newBuilder()
        .addAllServers(servers.stream().distinct().limit(MOST_SERVERS).toList())
        .addAllSearches(searches.stream().distinct().limit(MOST_SEARCHES).toList())
        .addAllOptions(options.values())
        .build();
  }

  private static Cri.Dns parse(String text) {
    Cri.Dns.Builder dns = Cri.Dns.newBuilder();
    for (String line : text.lines().toList()) {
      List<String> words = List.of(line.replaceFirst("[#;].*", "").strip().split("\\s+", -1));
      List<String> values = words.subList(1, words.size());
      switch (words.getFirst()) {
        case "nameserver" -> values.stream().findFirst().ifPresent(dns::addServers);
        case "search" ->
            dns.clearSearches()
                .addAllSearches(
                    values.stream()
                        .map(name -> name.replaceFirst("\\.$", ""))
                        .filter(name -> !name.isEmpty())
                        .toList());
        case "options" -> dns.addAllOptions(values);
        default -> {}
      }
    }
    return dns.build();
  }
}
