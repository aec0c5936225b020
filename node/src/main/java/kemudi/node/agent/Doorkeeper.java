package kemudi.node.agent;

import java.util.Optional;
import kemudi.model.api.authentication.TokenReview;
import kemudi.model.api.authentication.TokenReviewStatus;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.api.authorization.SubjectAccessReview;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.http.Exchange;
import kemudi.model.http.Upgrades;
import kemudi.model.pki.Subject;

/// Decides who may use the node's port. The API server is asked, so its tokens and roles hold here.
final class Doorkeeper {
  private final Client client;
  private final String nodeName;

  Doorkeeper(Client client, String nodeName) {
    this.client = client;
    this.nodeName = nodeName;
  }

  /// Throws an [ApiException] unless the caller may do this to a subresource of this Node.
  void admit(Exchange exchange, String subresource) {
    UserInfo user = identify(exchange);
    // A WebSocket starts with a GET, and goes on to run commands.
    String verb =
        exchange.method().equals("GET") && !Upgrades.isAskedFor(exchange) ? "get" : "create";
    if (user.groups().contains("system:masters")) {
      return; // as the API server would answer, and this works while it is away
    }
    SubjectAccessReview review =
        SubjectAccessReview.EMPTY.editSpec(
            spec ->
                spec.withUser(user.username())
                    .withUid(user.uid())
                    .withGroups(user.groups())
                    .withExtra(user.extra())
                    .withResourceAttributes(
                        ResourceAttributes.EMPTY
                            .withVerb(verb)
                            .withVersion("v1")
                            .withResource("nodes")
                            .withSubresource(subresource)
                            .withName(nodeName)));
    if (!client.create(review).status().allowed()) {
      throw ApiException.of(
          403,
          "Forbidden",
          "Forbidden (user=%s, verb=%s, resource=nodes, subresource(s)=[%s])"
              .formatted(user.username(), verb, subresource));
    }
  }

  private UserInfo identify(Exchange exchange) {
    Optional<Subject> certified =
        exchange.clientCertificate().map(Subject::of).filter(subject -> !subject.user().isEmpty());
    if (certified.isPresent()) {
      return UserInfo.EMPTY
          .withUsername(certified.get().user())
          .withGroups(certified.get().groups())
          .addToGroups("system:authenticated");
    }
    String[] words = exchange.header("Authorization").strip().split(" +", 2);
    if (words.length == 2 && words[0].equalsIgnoreCase("Bearer")) {
      TokenReviewStatus answer =
          client.create(TokenReview.EMPTY.editSpec(spec -> spec.withToken(words[1]))).status();
      if (answer.authenticated()) {
        return answer.user();
      }
    }
    throw ApiException.unauthorized();
  }
}
