package kemudi.server.kinds.authentication;

import kemudi.model.api.authentication.SelfSubjectReview;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;

/// Tells callers who they are, for `kubectl auth whoami`.
public final class SelfSubjectReviewRules implements KindRules.Answered<SelfSubjectReview> {
  @Override
  public ResourceType<SelfSubjectReview> type() {
    return SelfSubjectReview.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.CREATE);
  }

  @Override
  public JsonObject answer(SelfSubjectReview review, WriteContext context) {
    return SelfSubjectReview.EMPTY
        .editMetadata(metadata -> metadata.withCreationTimestamp(context.now()))
        .editStatus(status -> status.withUserInfo(context.user().info()))
        .json();
  }
}
