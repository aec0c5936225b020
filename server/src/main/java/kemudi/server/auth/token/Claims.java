package kemudi.server.auth.token;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.AccountNames;
import kemudi.server.auth.User;

/// What a token says, under the names that upstream uses and other systems read.
record Claims(JsonObject json) {
  private static final String OURS = "kubernetes.io";
  private static final String STORED = "kubernetes.io/serviceaccount/";
  private static final String EXTRA = "authentication.kubernetes.io/";

  /// An object that a token names. Both parts are "" if it names none.
  record Named(String name, String uid) {}

  /// Of a token that expires.
  static Claims expiring(
      ServiceAccount account, List<String> audiences, Instant now, Duration life) {
    return new Claims(
            JsonObject.of("iss", Tokens.ISSUER)
                .with("sub", AccountNames.user(account.key()))
                .with("aud", JsonArray.ofStrings(audiences))
                .with("jti", UUID.randomUUID().toString())
                .with("iat", now.getEpochSecond())
                .with("nbf", now.getEpochSecond())
                .with("exp", now.plus(life).getEpochSecond())
                .with(OURS, JsonObject.of("namespace", account.namespace())))
        .naming(account);
  }

  /// Of a token that is good for as long as it is in this Secret.
  static Claims stored(ServiceAccount account, Secret secret) {
    return new Claims(
        JsonObject.of("iss", "kubernetes/serviceaccount")
            .with("sub", AccountNames.user(account.key()))
            .with(STORED + "namespace", account.namespace())
            .with(STORED + "secret.name", secret.name())
            .with(
                "kemudi.io/nonce",
                UUID.randomUUID().toString()) // so that none is like a revoked one
            .with(STORED + "service-account.name", account.name())
            .with(STORED + "service-account.uid", account.uid()));
  }

  Claims naming(Resource<?> object) {
    JsonObject named = JsonObject.of("name", object.name()).with("uid", object.uid());
    return new Claims(json.edit(OURS, ours -> ours.with(claimOf(object.resourceType()), named)));
  }

  boolean isStored() {
    return !json.has(OURS);
  }

  String namespace() {
    return isStored() ? json.string(STORED + "namespace") : json.object(OURS).string("namespace");
  }

  Named account() {
    return isStored()
        ? new Named(
            json.string(STORED + "service-account.name"),
            json.string(STORED + "service-account.uid"))
        : named(ServiceAccount.TYPE);
  }

  ObjectKey storedIn() {
    return new ObjectKey(namespace(), json.string(STORED + "secret.name"));
  }

  Named named(ResourceType<?> type) {
    JsonObject named = json.object(OURS).object(claimOf(type));
    return new Named(named.string("name"), named.string("uid"));
  }

  List<String> audiences() {
    return isStored() ? Tokens.API_AUDIENCES : json.array("aud").strings();
  }

  Instant notBefore() {
    return Instant.ofEpochSecond(json.integer("nbf"));
  }

  Instant expiry() {
    return Instant.ofEpochSecond(json.integer("exp"));
  }

  /// The uids of the objects with which the token ends.
  List<String> ties() {
    return List.of(account().uid(), named(Pod.TYPE).uid(), named(Node.TYPE).uid());
  }

  User user() {
    ObjectKey account = new ObjectKey(namespace(), account().name());
    Map<String, List<String>> extra = new TreeMap<>();
    Map.of(
            "credential-id", json.has("jti") ? "JTI=" + json.string("jti") : "",
            "pod-name", named(Pod.TYPE).name(),
            "pod-uid", named(Pod.TYPE).uid(),
            "node-name", named(Node.TYPE).name(),
            "node-uid", named(Node.TYPE).uid())
        .forEach(
            (key, value) -> {
              if (!value.isEmpty()) {
                extra.put(EXTRA + key, List.of(value));
              }
            });
    List<String> groups =
        Stream.concat(AccountNames.groups(account).stream(), Stream.of(User.AUTHENTICATED))
            .toList();
    return new User(
        AccountNames.user(account), account().uid(), groups, Collections.unmodifiableMap(extra));
  }

  private static String claimOf(ResourceType<?> type) {
    return type.kind().toLowerCase(Locale.ROOT);
  }
}
