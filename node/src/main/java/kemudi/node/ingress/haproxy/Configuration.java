package kemudi.node.ingress.haproxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.ingress.Hosts;
import kemudi.model.ingress.Wish;
import kemudi.model.net.Ports;
import kemudi.node.ingress.plan.Backend;
import kemudi.node.ingress.plan.Members;
import kemudi.node.ingress.plan.Plan;

/// Turns a plan into HAProxy's files.
///
/// @param folder where they will be
/// @param confined whether the workers drop root and see only an empty folder
record Configuration(Path folder, boolean confined) {
  static final String MAIN = "haproxy.cfg";
  static final String JAIL = "jail";
  static final String PEMS = "pem";
  private static final String PLAIN_SOCKET = "plain.sock";
  private static final String TLS_SOCKET = "tls.sock";
  private static final int NOBODY = 65534;
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
  private static final Pattern SLASHES = Pattern.compile("/+");
  private static final Pattern BIND = Pattern.compile("(?m)^  bind 0\\.0\\.0\\.0:(\\d+)");

  /// The ports in the text of a [#MAIN].
  static Set<Integer> portsIn(String text) {
    return BIND.matcher(text)
        .results()
        .map(bind -> Integer.valueOf(bind.group(1)))
        .collect(toSet());
  }

  static String pemFile(String pem) {
    return PEMS + "/" + PemText.fileName(pem);
  }

  /// The text of each file, by its name in the folder.
  Map<String, String> files(Plan plan, Map<String, Members> members, Listening ports) {
    Map<String, String> files = new HashMap<>();
    Stream.concat(plan.certificates().values().stream(), plan.authorities().values().stream())
        .distinct()
        .forEach(pem -> files.put(pemFile(pem), pem));
    files.put("certificates.list", certificates(plan));
    files.put(
        "names.map",
        lines(
            plan.hosts().stream()
                .filter(host -> !host.startsWith("*"))
                .map(host -> host + " " + host)));
    files.put(
        "wildcards.map",
        lines(
            plan.hosts().stream()
                .filter(host -> host.startsWith("*."))
                .map(host -> host.substring(2) + " " + host)));
    List<BackendText> backends =
        plan.backends().stream().map(backend -> new BackendText(backend, plan, folder)).toList();
    files.put("exact.map", paths(backends, true));
    files.put("below.map", paths(backends, false));
    String passing =
        lines(
            plan.backends().stream()
                .filter(Backend::passesThrough)
                .map(backend -> backend.host() + " " + backend.name()));
    files.put("passthrough.map", passing);
    files.put("body-limit.lua", resource("body-limit.lua"));

    StringBuilder main =
        new StringBuilder(common(plan))
            .append(successors())
            .append(frontends(plan, ports, !passing.isEmpty()));
    backends.forEach(
        text ->
            main.append(text.sections(members.getOrDefault(text.backend().name(), Members.NONE))));
    files.put(MAIN, main.toString());
    return files;
  }

  /// The first is the default. `!*` keeps it from also claiming the names that it bears.
  private String certificates(Plan plan) {
    return lines(
        plan.certificates().entrySet().stream()
            .sorted(Map.Entry.comparingByKey())
            .map(
                each ->
                    folder.resolve(pemFile(each.getValue()))
                        + " "
                        + (each.getKey().equals(Hosts.ANY) ? "!*" : each.getKey())));
  }

  /// The longest comes first, and ends in a slash unless it is exact, so `/a` does not take `/ab`.
  private static String paths(List<BackendText> backends, boolean exact) {
    return lines(
        backends.stream()
            .filter(text -> text.backend().exact() == exact)
            .map(
                text ->
                    Map.entry(
                        text.backend().host()
                            + ":"
                            + hex(text.backend().path() + (exact ? "" : "/")),
                        text.httpName()))
            .sorted(Comparator.comparingInt(entry -> -entry.getKey().length()))
            .map(entry -> entry.getKey() + " " + entry.getValue()));
  }

  /// A path as the frontend compares it: escapes decoded and slashes merged, so that no other
  /// spelling of a guarded path leads past its guard.
  private static String hex(String path) {
    String bytes = new String(path.getBytes(UTF_8), ISO_8859_1);
    String decoded =
        ESCAPE
            .matcher(bytes)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
    return HexFormat.of()
        .withUpperCase()
        .formatHex(SLASHES.matcher(decoded).replaceAll("/").getBytes(ISO_8859_1));
  }

  private String common(Plan plan) {
    boolean limitsBodies =
        plan.backends().stream().anyMatch(backend -> backend.handling().bodyLimit() > 0);
    String global =
        (confined
                ? "  chroot "
                    + folder.resolve(JAIL)
                    + "\n  uid "
                    + NOBODY
                    + "\n  gid "
                    + NOBODY
                    + "\n"
                : "")
            + (limitsBodies
                ? "  .if feature(LUA)\n  lua-load-per-thread "
                    + folder.resolve("body-limit.lua")
                    + "\n  .endif\n"
                : "");
    return """
        # Written by kemudi, which will write it again. Members have changed since without a reload.
        global
          log stdout format raw local0 info
          noreuseport
          fd-hard-limit 50000
          hard-stop-after 24h
          tune.bufsize 32768
          tune.maxrewrite 4096
          ssl-default-bind-options ssl-min-ver TLSv1.2
          ssl-load-extra-files none
        %1$s
        defaults streams
          mode tcp
          timeout connect 2s
          timeout client 60s
          timeout server 60s
          timeout tunnel %2$d
          balance roundrobin
          retries 3
          option redispatch 1

        defaults web from streams
          mode http
          timeout http-request 30s
          timeout http-keep-alive 75s
          option http-no-delay
          # After a reload, an idle connection ends with its next reply and not under its next request.
          option idle-close-on-response

        defaults pods from web
          retry-on conn-failure empty-response
          http-request disable-l7-retry unless { method GET HEAD OPTIONS }
          %3$s

        """
        .formatted(
            global,
            BackendText.IDLE_TUNNEL.toMillis(),
            Stream.of(Page.BAD_REPLY, Page.UNREACHABLE, Page.TOO_SLOW)
                .map(Page::asError)
                .collect(joining("\n  ")));
  }

  /// Port 443 leads straight to the `web` frontend, unless some connections must pass unopened.
  private String frontends(Plan plan, Listening ports, boolean anyPassthrough) {
    String tls = " ssl crt-list " + folder.resolve("certificates.list") + " alpn h2,http/1.1\n";
    String secure = "  bind " + ports.address() + ":" + ports.https();
    String binds = innerBind(PLAIN_SOCKET) + "\n" + innerBind(TLS_SOCKET) + tls;
    if (plan.ports().contains(Ports.HTTP)) {
      binds += "  bind " + ports.address() + ":" + ports.http() + "\n";
    }
    if (!plan.ports().contains(Ports.HTTPS)) {
      return web(binds);
    }
    return anyPassthrough ? web(binds) + sorter(secure) : web(binds + secure + tls);
  }

  private String innerBind(String socket) {
    return "  bind unix@"
        + folder.resolve(JAIL).resolve(socket)
        + " mode 600"
        + (confined ? " uid " + NOBODY : "")
        + " accept-proxy";
  }

  private String innerServer(String socket) {
    return "server web unix@"
        + (confined ? "/" + socket : folder.resolve(JAIL).resolve(socket))
        + " send-proxy-v2";
  }

  private String sorter(String bind) {
    return """
        frontend tls from streams
        %1$s
          log global
          option dontlognull
          log-format '%%t %%ci %%{+Q,+E}[var(txn.name)] - - - %%B %%Tt %%b %%s %%ts'
          tcp-request inspect-delay 10s
          tcp-request content reject unless { req.ssl_hello_type 1 }
          tcp-request content set-var(txn.name) req.ssl_sni,lower
          %2$s
          tcp-request content set-var(txn.backend) var(txn.host),map_str(%3$s/passthrough.map)
          tcp-request content set-log-level silent unless { var(txn.backend) -m found }
          use_backend %%[var(txn.backend)] if { var(txn.backend) -m found }
          default_backend terminate

        backend terminate from streams
          timeout tunnel 24d
          %4$s

        """
        .formatted(bind, findHost("tcp-request content"), folder, innerServer(TLS_SOCKET));
  }

  /// A worker that a reload has replaced takes no changes, yet each connection that it keeps may
  /// bring one more request. It hands that to the newest worker.
  private String successors() {
    return """
        backend successor-http from web
          timeout server 24d
          timeout tunnel 24d
          %s

        backend successor-https from web
          timeout server 24d
          timeout tunnel 24d
          %s ssl verify none alpn h2,http/1.1

        """
        .formatted(innerServer(PLAIN_SOCKET), innerServer(TLS_SOCKET));
  }

  /// Sets `txn.host` to the name or wildcard that covers `txn.name`, or else to `*`.
  private String findHost(String rule) {
    return """
        %1$s set-var(txn.host) var(txn.name),map_str(%2$s/names.map)
          %1$s set-var(txn.host,ifnotset) var(txn.name),field(2,.,0),map_str(%2$s/wildcards.map)
          %1$s set-var(txn.host,ifnotset) str(*)\
        """
        .formatted(rule, folder);
  }

  private String web(String binds) {
    return """
        frontend web from web
        %1$s\
          log global
          option dontlognull
          log-format '%%tr %%ci %%{+Q,+E}[var(txn.name)] %%HM %%{+Q,+E}HPO %%ST %%B %%Ta %%b %%s %%ts'
          http-request set-var-fmt(txn.backend) successor-%%[ssl_fc,iif(https,http)] if { stopping }
          http-request set-log-level silent if { var(txn.backend) -m found }
          http-request allow if { var(txn.backend) -m found }
          http-request set-var(txn.name) req.fhdr(host),lower,field(1,:),rtrim(.)
          %2$s
          %4$s if { path -m sub %%00 }
          http-request set-var(txn.path) path,url_dec,regsub(/+,/,g)
          %4$s if !{ var(txn.path) -m found } || { var(txn.path) -m reg '/[.][.]?(/|;|$)' }
          http-request set-var-fmt(txn.place) %%[var(txn.host)]:%%[var(txn.path),bytes(0,%7$d),hex]
          http-request set-var(txn.backend) var(txn.place),map_str(%3$s/exact.map)
          http-request set-var(txn.backend,ifnotset) var(txn.place),concat(2F),map_beg(%3$s/below.map)
          %5$s if !{ var(txn.backend) -m found } { var(txn.host) -m str * }
          %6$s unless { var(txn.backend) -m found }
          # Some servers read an underscore as a hyphen, and Proxy as their HTTP_PROXY.
          http-request del-header '^(forwarded|proxy|x[-_]real[-_]ip|x[-_]forwarded([-_].*)?)$' -m reg
          http-request set-header X-Forwarded-For %%[src]
          http-request set-header X-Real-IP %%[src]
          http-request set-header X-Forwarded-Host %%[req.fhdr(host)]
          http-request set-header X-Forwarded-Port %%[dst_port]
          http-request set-header X-Forwarded-Proto %%[ssl_fc,iif(https,http)]
          http-request set-header Forwarded for=%%[src];proto=%%[ssl_fc,iif(https,http)]
          use_backend %%[var(txn.backend)]

        """
        .formatted(
            binds,
            findHost("http-request"),
            folder,
            Page.BAD_PATH.rule(),
            Page.NO_HOST.rule(),
            Page.NO_PATH.rule(),
            Wish.LONGEST_PATH + 1);
  }

  private static String lines(Stream<String> lines) {
    return lines.map(line -> line + "\n").collect(joining());
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Configuration.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
