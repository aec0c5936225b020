package kemudi.model.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;

/// Asks how a pod or a node looks names up.
public record ResolverProbe() implements Probe<ResolverProbe.Resolver> {
  public static final String RESOLVER = "resolver";

  /// What its `resolv.conf` says, and where the cluster's own names are.
  ///
  /// @param dots a name with fewer is tried in the search domains first
  public record Resolver(
      List<IpAddress> servers,
      List<String> searches,
      int dots,
      IpAddress clusterServer,
      String clusterDomain) {
    private static final Pattern DOTS = Pattern.compile("\\bndots:(\\d{1,2})");

    public static Resolver parse(String resolvConf, ClusterNetwork network) {
      List<IpAddress> servers = new ArrayList<>();
      List<String> searches = List.of();
      int dots = 1;
      for (String line : resolvConf.toLowerCase(Locale.ROOT).lines().toList()) {
        String[] sides = line.replaceFirst("[#;].*", "").strip().split("\\s+", 2);
        String rest = sides.length == 2 ? sides[1] : "";
        switch (sides[0]) {
          case "nameserver" -> IpAddress.tryParse(rest).ifPresent(servers::add);
          case "search", "domain" ->
              searches =
                  Stream.of(rest.split("\\s+", -1))
                      .map(name -> name.replaceFirst("\\.$", ""))
                      .filter(Arguments::isName)
                      .toList();
          case "options" ->
              dots =
                  DOTS.matcher(rest)
                      .results()
                      .map(found -> Integer.parseInt(found.group(1)))
                      .findFirst()
                      .orElse(dots);
          default -> {}
        }
      }
      return new Resolver(
          List.copyOf(servers), searches, dots, network.dnsAddress(), network.domain());
    }

    /// The whole names that the C library tries for a name, in its order.
    public List<String> candidates(String name) {
      if (name.endsWith(".")) {
        return List.of(name.substring(0, name.length() - 1));
      }
      Stream<String> searched =
          searches.stream().map(domain -> name + "." + domain).filter(Arguments::isName);
      return (name.chars().filter(letter -> letter == '.').count() < dots
              ? Stream.concat(searched, Stream.of(name))
              : Stream.concat(Stream.of(name), searched))
          .toList();
    }

    public boolean isInCluster(String name) {
      return ("." + name).endsWith("." + clusterDomain);
    }

    public JsonObject json() {
      return JsonObject.of("servers", Arguments.written(servers))
          .with("searches", JsonArray.ofStrings(searches))
          .with("dots", dots)
          .with("clusterServer", clusterServer.toString())
          .with("clusterDomain", clusterDomain);
    }
  }

  @Override
  public String name() {
    return RESOLVER;
  }

  @Override
  public Resolver read(JsonObject answer) {
    return new Resolver(
        Arguments.addresses(answer, "servers"),
        answer.array("searches").strings(),
        (int) answer.integer("dots"),
        Arguments.address(answer, "clusterServer"),
        answer.string("clusterDomain"));
  }
}
