package kemudi.node.registry.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import kemudi.model.api.authentication.TokenReview;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.api.authorization.SubjectAccessReview;
import kemudi.model.api.authorization.SubjectAccessReviewSpec;
import kemudi.model.api.core.Namespace;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.RegistryError.Code;

/// Asks the API server about tokens, rights and namespaces. A yes is remembered briefly, since one
/// push is many requests. A no is not, so that a new login or binding works at once.
final class Reviews {
  private static final Duration MEMORY = Duration.ofSeconds(10);
  private static final int MAX_REMEMBERED = 4096;

  private record Answer<V>(V value, Duration given) {}

  private final Client client;
  private final Timers timers;
  private final Map<Digest, Answer<UserInfo>> users = new ConcurrentHashMap<>();
  private final Map<SubjectAccessReviewSpec, Answer<Boolean>> rights = new ConcurrentHashMap<>();

  Reviews(Client client, Timers timers) {
    this.client = client;
    this.timers = timers;
  }

  Optional<UserInfo> user(String token) {
    return recall(
        users,
        Digest.of(token.getBytes(UTF_8)),
        () -> {
          var status =
              client.create(TokenReview.EMPTY.editSpec(spec -> spec.withToken(token))).status();
          return status.authenticated() ? Optional.of(status.user()) : Optional.empty();
        });
  }

  boolean allows(UserInfo user, Action action, String namespace, String name) {
    SubjectAccessReviewSpec question =
        SubjectAccessReviewSpec.EMPTY
            .withUser(user.username())
            .withUid(user.uid())
            .withGroups(user.groups())
            .withExtra(user.extra())
            .withResourceAttributes(
                ResourceAttributes.EMPTY
                    .withGroup("image.openshift.io")
                    .withResource("imagestreams")
                    .withSubresource("layers")
                    .withVerb(action.verb())
                    .withNamespace(namespace)
                    .withName(name));
    return recall(
            rights,
            question,
            () ->
                client.create(SubjectAccessReview.EMPTY.withSpec(question)).status().allowed()
                    ? Optional.of(true)
                    : Optional.empty())
        .isPresent();
  }

  Optional<String> namespaceUid(String name) {
    return ask(() -> client.find(Namespace.TYPE, ObjectKey.cluster(name))).map(Namespace::uid);
  }

  private <K, V> Optional<V> recall(
      Map<K, Answer<V>> memory, K key, Supplier<Optional<V>> question) {
    Duration now = timers.elapsed();
    Answer<V> known = memory.get(key);
    if (known != null && now.minus(known.given()).compareTo(MEMORY) < 0) {
      return Optional.of(known.value());
    }
    Optional<V> answer = ask(question);
    if (memory.size() >= MAX_REMEMBERED) {
      memory.clear();
    }
    answer.ifPresent(value -> memory.put(key, new Answer<>(value, now)));
    return answer;
  }

  private static <V> V ask(Supplier<V> question) {
    try {
      return question.get();
    } catch (ApiException e) {
      throw Code.UNAVAILABLE.because(
          "the registry could not ask the API server who may do this ("
              + e.getMessage()
              + "): try again once it answers");
    }
  }
}
