package kemudi.server.kinds.authorization;

import kemudi.model.api.authorization.NonResourceAttributes;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.api.authorization.SelfSubjectAccessReview;
import kemudi.model.api.authorization.SubjectAccessReview;
import kemudi.model.api.authorization.SubjectAccessReviewSpec;
import kemudi.model.api.authorization.SubjectAccessReviewStatus;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.Access;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.User;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The three reviews that ask about one action: of anyone, of anyone in one namespace, and of the
/// caller. The last has the same fields as the others, less those that name a user.
public record AccessReviewRules<T extends Resource<T>>(ResourceType<T> type, Authorizer authorizer)
    implements KindRules.Answered<T> {
  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.CREATE);
  }

  @Override
  public JsonObject answer(T object, WriteContext context) {
    SubjectAccessReview review = new SubjectAccessReview(object.json());
    check(review);
    SubjectAccessReviewSpec spec = review.spec();
    User user =
        isAboutCaller()
            ? context.user()
            : new User(spec.user(), spec.uid(), spec.groups(), spec.extra());
    Authorizer.Decision decision = authorizer.decide(user, access(spec));
    return review
        .withStatus(
            SubjectAccessReviewStatus.EMPTY
                .withAllowed(decision.allowed())
                .withReason(decision.reason()))
        .json();
  }

  private boolean isAboutCaller() {
    return type.equals(SelfSubjectAccessReview.TYPE);
  }

  private void check(SubjectAccessReview review) {
    SubjectAccessReviewSpec spec = review.spec();
    FieldErrors errors = new FieldErrors();
    NonResourceAttributes path = spec.nonResourceAttributes();
    if (spec.resourceAttributes() != null) {
      errors
          .at("spec", "nonResourceAttributes")
          .require(
              path == null, path, "cannot be specified in combination with resourceAttributes");
    } else if (path == null) {
      errors
          .at("spec", "resourceAttributes")
          .invalid(
              null, "exactly one of nonResourceAttributes or resourceAttributes must be specified");
    }
    errors
        .at("spec", "user")
        .require(
            isAboutCaller() || !spec.user().isEmpty() || !spec.groups().isEmpty(),
            "",
            "at least one of user or group must be specified");
    errors
        .at("metadata")
        .require(
            review.name().isEmpty() && review.labels().isEmpty() && review.annotations().isEmpty(),
            review.metadata(),
            type.namespaced() ? "must be empty except for namespace" : "must be empty");
    if (type.namespaced()) {
      ResourceAttributes resource = spec.resourceAttributes();
      if (resource != null) {
        errors
            .at("spec", "resourceAttributes", "namespace")
            .require(
                resource.namespace().equals(review.namespace()),
                resource.namespace(),
                "must match metadata.namespace");
      }
      errors
          .at("spec", "nonResourceAttributes")
          .require(path == null, path, "disallowed on this kind of request");
    }
    errors.throwIfAny(type, "");
  }

  private static Access access(SubjectAccessReviewSpec spec) {
    ResourceAttributes to = spec.resourceAttributes();
    return to != null
        ? new Access.ToResource(
            to.verb(),
            to.group(),
            to.version(),
            to.resource(),
            to.subresource(),
            to.namespace(),
            to.name())
        : new Access.ToPath(
            spec.nonResourceAttributesOrEmpty().verb(), spec.nonResourceAttributesOrEmpty().path());
  }
}
