package kemudi.server.kinds.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.Secret;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// Secrets. No message about one quotes its data.
final class SecretRules implements KindRules<Secret> {
  private static final Traits TRAITS = Traits.USUAL.with(Trait.QUALIFIED_FINALIZERS);
  private static final String ACCOUNT_NAME = "kubernetes.io/service-account.name";

  @Override
  public ResourceType<Secret> type() {
    return Secret.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Secret withDefaults(Secret secret) {
    Secret typed = secret.type().isEmpty() ? secret.withType("Opaque") : secret;
    if (secret.stringData().isEmpty()) {
      return typed;
    }
    Map<String, byte[]> data = new HashMap<>(secret.data());
    secret.stringData().forEach((key, value) -> data.put(key, value.getBytes(UTF_8)));
    return typed.withData(data).withStringData(Map.of());
  }

  @Override
  public void validate(Secret secret, FieldErrors errors) {
    Map<String, byte[]> data = secret.data();
    FieldErrors at = errors.at("data");
    DataChecks.keys(data.keySet(), at);
    if (DataChecks.size(data) > DataChecks.LIMIT) {
      at.tooLong(DataChecks.LIMIT);
    }
    switch (secret.type()) {
      case "kubernetes.io/service-account-token" ->
          errors
              .at("metadata", "annotations")
              .key(ACCOUNT_NAME)
              .requireSet(secret.annotations().getOrDefault(ACCOUNT_NAME, ""));
      case "kubernetes.io/dockercfg" -> requireJson(data, ".dockercfg", at);
      case "kubernetes.io/dockerconfigjson" -> requireJson(data, ".dockerconfigjson", at);
      case "kubernetes.io/basic-auth" -> {
        if (!data.containsKey("username") && !data.containsKey("password")) {
          requireKeys(data, at, "username", "password");
        }
      }
      case "kubernetes.io/ssh-auth" ->
          at.key("ssh-privatekey")
              .requireSet(secret.json().object("data").string("ssh-privatekey"));
      case "kubernetes.io/tls" -> requireKeys(data, at, "tls.crt", "tls.key");
      default -> {}
    }
  }

  private static void requireKeys(Map<String, byte[]> data, FieldErrors errors, String... keys) {
    Stream.of(keys)
        .filter(key -> !data.containsKey(key))
        .forEach(key -> errors.key(key).required(""));
  }

  private static void requireJson(Map<String, byte[]> data, String key, FieldErrors errors) {
    requireKeys(data, errors, key);
    try {
      Optional.ofNullable(data.get(key)).ifPresent(JsonReader::readObject);
    } catch (MalformedException _) { // its message would quote the secret
      errors.key(key).invalid("<secret contents redacted>", "must be a JSON object");
    }
  }

  @Override
  public void validateUpdate(Secret secret, Secret old, FieldErrors errors) {
    errors.at("type").requireUnchanged(secret.type(), old.type());
    DataChecks.immutable(secret.json(), old.json(), List.of("data"), errors);
  }

  @Override
  public List<Column<Secret>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Type", Secret::type),
        Column.<Secret>number("Data", secret -> secret.data().size()).declaredAs("string"),
        Column.age());
  }

  @Override
  public Map<String, Function<Secret, String>> selectableFields() {
    return Map.of("type", Secret::type);
  }
}
