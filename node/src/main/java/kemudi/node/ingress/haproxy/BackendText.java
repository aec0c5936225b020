package kemudi.node.ingress.haproxy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kemudi.model.ingress.Handling;
import kemudi.model.ingress.Handling.Protocol;
import kemudi.node.ingress.plan.Backend;
import kemudi.node.ingress.plan.Members;
import kemudi.node.ingress.plan.Members.Member;
import kemudi.node.ingress.plan.Plan;

/// What HAProxy is told of one backend: its section, and the commands that change its members.
record BackendText(Backend backend, Plan plan, Path folder) {
  static final Duration IDLE_TUNNEL = Duration.ofHours(1);

  /// The section that takes its HTTP requests.
  String httpName() {
    return backend.passesThrough() ? backend.name() + ":http" : backend.name();
  }

  String sections(Members members) {
    List<String> lines = new ArrayList<>(List.of("backend " + httpName() + " from pods"));
    guards(lines);
    if (backend.passesThrough()) {
      lines.add(Page.MISDIRECTED.rule());
      lines.add("\nbackend " + backend.name() + " from streams");
      ranges(lines).forEach(outsider -> lines.add("tcp-request content reject if " + outsider));
    } else {
      limits(lines);
      lines.add(
          (lacksAuthority() ? Page.BAD_AUTHORITY : Page.of(backend.gap())).rule()
              + " if { nbsrv eq 0 } !{ stopping }"); // a worker that stops counts none
    }
    if (!options().isEmpty()) {
      lines.add(
          "default-server" + options()); // loads the CA now: a server that is added later cannot
    }
    usable(members).forEach((member, weight) -> lines.add("server " + server(member, weight)));
    return String.join("\n  ", lines) + "\n\n";
  }

  private void guards(List<String> lines) {
    if (backend.handling().closed()) {
      lines.add(Page.CLOSED.rule());
      return;
    }
    ranges(lines).forEach(outsider -> lines.add(Page.NOT_ALLOWED.rule() + " if " + outsider));
    switch (backend.handling().plain()) {
      case SERVE -> {}
      case REFUSE -> lines.add(Page.HTTPS_ONLY.rule() + " unless { ssl_fc }");
      case REDIRECT ->
          lines.add(
              "http-request redirect scheme https code 308 unless { ssl_fc }"
                  + (backend.passesThrough()
                      ? ""
                      : " || { var(txn.path) -m beg /.well-known/acme-challenge/ }"));
    }
  }

  /// Declares the lists of callers, and returns the conditions that make one an outsider.
  private List<String> ranges(List<String> lines) {
    Handling handling = backend.handling();
    handling.allowed().forEach(range -> lines.add("acl allowed src " + range));
    handling.denied().forEach(range -> lines.add("acl denied src " + range));
    List<String> conditions = new ArrayList<>();
    if (!handling.allowed().isEmpty()) {
      conditions.add("!allowed");
    }
    if (!handling.denied().isEmpty()) {
      conditions.add("denied");
    }
    return conditions;
  }

  private void limits(List<String> lines) {
    Handling handling = backend.handling();
    if (handling.bodyLimit() > 0) {
      lines.add(
          Page.TOO_LARGE.rule()
              + " if { req.hdr_val(content-length) gt "
              + handling.bodyLimit()
              + " }");
      lines.addAll(
          List.of(".if feature(LUA)", "filter lua.body-limit " + handling.bodyLimit(), ".endif"));
    }
    handling
        .timeout()
        .ifPresent(
            time -> {
              lines.add("timeout server " + time.toMillis());
              lines.add("timeout tunnel " + Math.max(time.toMillis(), IDLE_TUNNEL.toMillis()));
            });
  }

  private boolean lacksAuthority() {
    return backend.protocol() == Protocol.REENCRYPT
        && !plan.authorities().containsKey(backend.handling().authority());
  }

  private Map<Member, Integer> usable(Members members) {
    return lacksAuthority() ? Map.of() : members.weights();
  }

  private String server(Member member, int weight) {
    return member + " " + member + " weight " + weight + options();
  }

  private String options() {
    return switch (backend.protocol()) {
      case AS_DECLARED, HTTP, PASSTHROUGH -> "";
      case HTTP2 -> " proto h2";
      case HTTPS -> " ssl verify none sni var(txn.name)";
      case HTTP2_TLS -> " ssl verify none sni var(txn.name) alpn h2";
      case REENCRYPT -> {
        String authority = plan.authorities().get(backend.handling().authority());
        yield authority == null
            ? ""
            : " ssl verify required ca-file "
                + folder.resolve(Configuration.pemFile(authority))
                + (backend.verifiedName().isEmpty() ? "" : " verifyhost " + backend.verifiedName());
      }
    };
  }

  /// The commands that bring in new members and change weights. Each is harmless to repeat, and a
  /// member may come back before it could be deleted.
  List<String> arrivals(Members before, Members after) {
    List<String> commands = new ArrayList<>();
    usable(after)
        .forEach(
            (member, weight) -> {
              if (!weight.equals(before.weights().get(member))) {
                commands.add("add server " + backend.name() + "/" + server(member, weight));
                commands.add("set weight " + address(member) + " " + weight);
                commands.add("enable server " + address(member));
              }
            });
    return commands;
  }

  /// The servers that are to get no more requests.
  List<String> departures(Members before, Members after) {
    return usable(before).keySet().stream()
        .filter(member -> !after.weights().containsKey(member))
        .map(this::address)
        .toList();
  }

  String address(Member member) {
    return backend.name() + "/" + member;
  }
}
