package kemudi.server.kinds.authentication;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.authentication.BoundObjectReference;
import kemudi.model.api.authentication.TokenRequest;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.token.Tokens;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// Answers a TokenRequest.
record TokenRequests(Tokens tokens, Client client)
    implements Subresource.Performer<ServiceAccount, TokenRequest> {
  private static final long USUAL_SECONDS = 3600;
  private static final long LEAST_SECONDS = 600;
  private static final long MOST_SECONDS = 1L << 32;

  /// What the automatic volume asks for. Its token is made to last a year, for programs that read
  /// the file only once, while the reply tells the node to renew it within the hour.
  private static final long AUTOMATIC_SECONDS = 3607;

  private static final Duration STRETCHED = Duration.ofDays(365);

  @Override
  public JsonObject perform(
      Subresource.Target<ServiceAccount> target, TokenRequest request, WriteContext context) {
    ServiceAccount account = target.get();
    if (!request.uid().isEmpty() && !request.uid().equals(account.uid())) {
      throw changed(ServiceAccount.TYPE, account.name(), request.uid());
    }
    long seconds = request.spec().expirationSecondsOr(USUAL_SECONDS);
    FieldErrors errors = new FieldErrors();
    FieldErrors at = errors.at("spec", "expirationSeconds");
    at.require(
        seconds >= LEAST_SECONDS, seconds, "may not specify a duration less than 10 minutes");
    at.require(
        seconds <= MOST_SECONDS, seconds, "may not specify a duration larger than 2^32 seconds");
    errors.throwIfAny(TokenRequest.TYPE, "");

    List<String> audiences =
        request.spec().audiences().isEmpty() ? Tokens.API_AUDIENCES : request.spec().audiences();
    BoundObjectReference reference = request.spec().boundObjectRef();
    List<Resource<?>> bound = reference != null ? bound(reference, account) : List.of();
    boolean stretched =
        seconds == AUTOMATIC_SECONDS
            && Tokens.API_AUDIENCES.containsAll(audiences)
            && bound.stream().anyMatch(Pod.class::isInstance);
    String token =
        context.dryRun()
            ? ""
            : tokens.issue(
                account, audiences, stretched ? STRETCHED : Duration.ofSeconds(seconds), bound);
    return TokenRequest.TYPE
        .named(account.key())
        .editMetadata(
            metadata -> metadata.withUid(account.uid()).withCreationTimestamp(context.now()))
        .withSpec(request.spec().withAudiences(audiences).withExpirationSeconds(seconds))
        .editStatus(
            status ->
                status.withToken(token).withExpirationTimestamp(context.now().plusSeconds(seconds)))
        .json();
  }

  private List<Resource<?>> bound(BoundObjectReference reference, ServiceAccount account) {
    return switch (reference.apiVersion().contains("/") ? "" : reference.kind()) {
      case "Pod" -> withItsNode(get(Pod.TYPE, account.namespace(), reference), account);
      case "Secret" -> List.of(get(Secret.TYPE, account.namespace(), reference));
      case "Node" -> List.of(get(Node.TYPE, "", reference));
      default ->
          throw ApiException.badRequest(
              "cannot bind token to object of type "
                  + reference.apiVersion()
                  + ", Kind="
                  + reference.kind());
    };
  }

  private List<Resource<?>> withItsNode(Pod pod, ServiceAccount account) {
    if (!pod.spec().serviceAccountName().equals(account.name())) {
      throw ApiException.badRequest(
          "cannot bind token for serviceaccount \""
              + account.name()
              + "\" to pod running with different serviceaccount name.");
    }
    ObjectKey node = ObjectKey.cluster(pod.spec().nodeName());
    return node.name().isEmpty()
        ? List.of(pod)
        : List.of(pod, client.find(Node.TYPE, node).orElse(Node.TYPE.named(node)));
  }

  private <T extends Resource<T>> T get(
      ResourceType<T> type, String namespace, BoundObjectReference reference) {
    if (reference.name().isEmpty()) {
      throw ApiException.badRequest("spec.boundObjectRef needs a name");
    }
    T object = client.get(type, new ObjectKey(namespace, reference.name()));
    if (!reference.uid().isEmpty() && !reference.uid().equals(object.uid())) {
      throw changed(type, reference.name(), reference.uid());
    }
    return object;
  }

  private static ApiException changed(ResourceType<?> type, String name, String uid) {
    return ApiException.conflict(
        type,
        name,
        "the UID in the request ("
            + uid
            + ") does not match the UID in record. The object might have been deleted and then recreated");
  }
}
