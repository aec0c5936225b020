package kemudi.server.kinds.projects;

import java.io.IOException;
import kemudi.model.api.meta.Status;
import kemudi.model.api.openshift.project.ProjectRequest;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.server.auth.Access;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.User;
import kemudi.server.http.Replies;
import kemudi.server.http.Route;
import kemudi.server.http.Target;

/// The two ways in which `oc` asks whether its user may request a project. Neither reply is of the
/// kind that its URL names, so they are no kinds of ours.
public record Questions(Authorizer authorizer) implements Route {
  private static final int LARGEST_REVIEW = 64 << 10;

  @Override
  public boolean answer(Exchange exchange, Target target, User user) throws IOException {
    if (target.segments().size() != 4) { // spares most requests the making of their path
      return false;
    }
    switch (exchange.method() + " " + target.path()) {
      case "GET /apis/project.openshift.io/v1/projectrequests" -> // being let in is the answer
          Replies.json(
              exchange,
              200,
              Status.EMPTY.withKind("Status").withApiVersion("v1").withStatus("Success").json());
      case "POST /apis/authorization.openshift.io/v1/subjectaccessreviews" ->
          Replies.json(exchange, 201, review(read(exchange), user));
      default -> {
        return false;
      }
    }
    return true;
  }

  private static JsonObject read(Exchange exchange) throws IOException {
    try {
      return JsonReader.readObject(
          exchange
              .body(LARGEST_REVIEW)
              .orElseThrow(() -> ApiException.tooLarge("limit is " + LARGEST_REVIEW)));
    } catch (MalformedException e) {
      throw ApiException.badRequest("the review is not JSON: " + e.getMessage());
    }
  }

  /// Everyone may ask this, so only about themselves.
  private JsonObject review(JsonObject asked, User user) {
    if (!asked.string("user").isEmpty() || !asked.array("groups").isEmpty()) {
      throw ApiException.badRequest(
          "this review is only of the caller: ask about others with a SubjectAccessReview of authorization.k8s.io");
    }
    String[] resource = asked.string("resource").split("/", 2);
    String group =
        asked.string("resourceAPIGroup").isEmpty()
                && resource[0].equals(ProjectRequest.TYPE.resource())
            ? ProjectRequest.TYPE.group()
            : asked.string("resourceAPIGroup");
    Access access =
        new Access.ToResource(
            asked.string("verb"),
            group,
            asked.string("resourceAPIVersion"),
            resource[0],
            resource.length > 1 ? resource[1] : "",
            asked.string("namespace"),
            asked.string("resourceName"));
    return JsonObject.of("kind", "SubjectAccessReviewResponse")
        .with("apiVersion", "authorization.openshift.io/v1")
        .with("allowed", authorizer.decide(user, access).allowed());
  }
}
