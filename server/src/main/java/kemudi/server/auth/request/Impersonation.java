package kemudi.server.auth.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.MultiMap;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.object.ObjectKey;
import kemudi.server.auth.Access;
import kemudi.server.auth.AccountNames;
import kemudi.server.auth.Authenticator;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.Caller;
import kemudi.server.auth.User;
import kemudi.server.traffic.AuditLog;

/// Lets a caller act as someone else, if it may `impersonate` each name, group and attribute that
/// it asks for.
public final class Impersonation implements Authenticator {
  private static final String PREFIX = "impersonate-";
  private static final String EXTRA = PREFIX + "extra-";
  private static final String ATTRIBUTES = "authentication.k8s.io";

  private final Authenticator callers;
  private final Authorizer authorizer;

  public Impersonation(Authenticator callers, Authorizer authorizer) {
    this.callers = callers;
    this.authorizer = authorizer;
  }

  @Override
  public Caller authenticate(Exchange exchange) {
    Caller known = callers.authenticate(exchange);
    User caller = known.user();
    Map<String, List<String>> asked = take(exchange.raw().headers());
    if (asked.isEmpty()) {
      return known;
    }
    exchange.notes().put(AuditLog.IMPERSONATOR, caller.name());
    User wanted = wanted(asked);
    if (wanted.name().isEmpty()) {
      throw ApiException.badRequest(
          "impersonating a group, uid or extra needs the Impersonate-User header too");
    }
    Optional<ObjectKey> account = AccountNames.parse(wanted.name());
    require(
        caller,
        "",
        account.isPresent() ? "serviceaccounts" : "users",
        "",
        account.orElse(ObjectKey.cluster(wanted.name())));
    wanted.groups().forEach(group -> require(caller, "", "groups", "", ObjectKey.cluster(group)));
    if (!wanted.uid().isEmpty()) {
      require(caller, ATTRIBUTES, "uids", "", ObjectKey.cluster(wanted.uid()));
    }
    wanted
        .extra()
        .forEach(
            (key, values) ->
                values.forEach(
                    value ->
                        require(caller, ATTRIBUTES, "userextras", key, ObjectKey.cluster(value))));
    return known.as(
        new User(wanted.name(), wanted.uid(), withImpliedGroups(wanted, account), wanted.extra()));
  }

  private static Map<String, List<String>> take(MultiMap headers) {
    Map<String, List<String>> asked = new TreeMap<>();
    headers.forEach(
        (name, value) -> {
          if (name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
            asked.computeIfAbsent(name.toLowerCase(Locale.ROOT), _ -> new ArrayList<>()).add(value);
          }
        });
    asked.keySet().forEach(headers::remove);
    return asked;
  }

  private static User wanted(Map<String, List<String>> asked) {
    Map<String, List<String>> extra = new TreeMap<>();
    asked.forEach(
        (header, values) -> {
          if (header.startsWith(EXTRA)) {
            extra.put(unescaped(header.substring(EXTRA.length())), values);
          }
        });
    return new User(
        asked.getOrDefault(PREFIX + "user", List.of("")).getFirst(),
        asked.getOrDefault(PREFIX + "uid", List.of("")).getFirst(),
        asked.getOrDefault(PREFIX + "group", List.of()),
        extra);
  }

  private static List<String> withImpliedGroups(User wanted, Optional<ObjectKey> account) {
    Set<String> groups = new LinkedHashSet<>(wanted.groups());
    if (groups.isEmpty()) {
      account.map(AccountNames::groups).ifPresent(groups::addAll);
    }
    if (wanted.name().equals(User.ANONYMOUS.name())) {
      groups.addAll(User.ANONYMOUS.groups());
    } else if (!groups.containsAll(User.ANONYMOUS.groups())) {
      groups.add(User.AUTHENTICATED);
    }
    return List.copyOf(groups);
  }

  private static String unescaped(String key) {
    try {
      return URLDecoder.decode(key.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException _) {
      return key;
    }
  }

  private void require(
      User caller, String group, String resource, String subresource, ObjectKey key) {
    authorizer.require(
        caller,
        new Access.ToResource(
            "impersonate", group, "v1", resource, subresource, key.namespace(), key.name()));
  }
}
