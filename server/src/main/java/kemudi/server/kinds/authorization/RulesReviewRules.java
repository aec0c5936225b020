package kemudi.server.kinds.authorization;

import kemudi.model.api.authorization.NonResourceRule;
import kemudi.model.api.authorization.ResourceRule;
import kemudi.model.api.authorization.SelfSubjectRulesReview;
import kemudi.model.api.authorization.SubjectRulesReviewStatus;
import kemudi.model.client.ApiException;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.rbac.Rbac;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;

/// Lists what the caller may do in a namespace, for `kubectl auth can-i --list`.
public record RulesReviewRules(Rbac rbac) implements KindRules.Answered<SelfSubjectRulesReview> {
  @Override
  public ResourceType<SelfSubjectRulesReview> type() {
    return SelfSubjectRulesReview.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.CREATE);
  }

  @Override
  public JsonObject answer(SelfSubjectRulesReview review, WriteContext context) {
    if (review.spec().namespace().isEmpty()) {
      throw ApiException.badRequest("no namespace on request");
    }
    Rbac.Held held = rbac.heldBy(context.user(), review.spec().namespace());
    SubjectRulesReviewStatus status =
        SubjectRulesReviewStatus.EMPTY
            .withResourceRules(
                held.rules().stream()
                    .filter(rule -> !rule.resources().isEmpty())
                    .map(rule -> new ResourceRule(rule.json()))
                    .toList())
            .withNonResourceRules(
                held.rules().stream()
                    .filter(rule -> rule.resources().isEmpty())
                    .map(rule -> new NonResourceRule(rule.json()))
                    .toList())
            .withIncomplete(
                context.user().groups().contains("system:nodes")) // a node's rights are no rules
            .withEvaluationError(String.join(", ", held.problems()));
    return review.withStatus(status).json();
  }
}
