package kemudi.node.agent;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.authentication.TokenReview;
import kemudi.model.api.authentication.TokenReviewStatus;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.api.authorization.SubjectAccessReview;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.OpenCalls;
import kemudi.model.http.Exchange;
import kemudi.model.http.Upgrades;
import kemudi.model.lifecycle.Timers;
import kemudi.model.pki.Serials;
import kemudi.model.pki.Subject;

/// Decides who may use the node's port. The API server is asked, so its tokens and roles hold here.
final class Doorkeeper {
  private final Client client;
  private final String nodeName;
  private final Timers timers;
  private final OpenCalls openCalls;

  Doorkeeper(Client client, String nodeName, Timers timers) {
    this.client = client;
    this.nodeName = nodeName;
    this.timers = timers;
    this.openCalls = new OpenCalls(timers, Duration.ofSeconds(10));
  }

  /// Throws an [ApiException] unless the caller may do this to a subresource of this Node. Until
  /// the result is closed, the request is ended once they no longer may.
  OpenCalls.Open admit(Exchange exchange, String subresource) {
    Optional<X509Certificate> certificate = exchange.clientCertificate();
    if (certificate.map(Subject::of).filter(Subject.NODE_CALLER::equals).isPresent()) {
      return () -> {}; // a server, which has judged its own caller and goes on doing so
    }
    Instant expiry = certificate.map(shown -> shown.getNotAfter().toInstant()).orElse(Instant.MAX);
    if (!timers.instant().isBefore(expiry)) { // TLS checked that only when the connection began
      throw ApiException.unauthorized();
    }
    String authorization = exchange.header("Authorization");
    // A WebSocket starts with a GET, and goes on to run commands.
    String verb =
        exchange.method().equals("GET") && !Upgrades.isAskedFor(exchange) ? "get" : "create";
    Runnable check = () -> authorize(identify(certificate, authorization), verb, subresource);
    check.run();
    return openCalls.follow(expiry, List.of(), check);
  }

  private void authorize(UserInfo user, String verb, String subresource) {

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

  private UserInfo identify(Optional<X509Certificate> certificate, String authorization) {
    Optional<Subject> certified =
        certificate.map(Subject::of).filter(subject -> !subject.user().isEmpty());
    if (certified.isPresent()) {
      return UserInfo.EMPTY
          .withUsername(certified.get().user())
          .withGroups(certified.get().groups())
          .addToGroups("system:authenticated")
          .withExtra(Map.of(Serials.EXTRA, List.of(Serials.idOf(certificate.orElseThrow()))));
    }
    String[] words = authorization.strip().split(" +", 2);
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
