package kemudi.server.kinds.authentication;

import kemudi.model.api.authentication.TokenReview;
import kemudi.model.api.authentication.TokenReviewSpec;
import kemudi.model.api.authentication.TokenReviewStatus;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.client.ApiException;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.token.Tokens;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;

/// Tells whose a token is.
public record TokenReviewRules(Tokens tokens) implements KindRules.Answered<TokenReview> {
  @Override
  public ResourceType<TokenReview> type() {
    return TokenReview.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.CREATE);
  }

  @Override
  public JsonObject answer(TokenReview review, WriteContext context) {
    if (review.spec().token().isEmpty()) {
      throw ApiException.badRequest("token is required for TokenReview in authentication");
    }
    return review.withStatus(judge(review.spec())).json();
  }

  private TokenReviewStatus judge(TokenReviewSpec spec) {
    try {
      Tokens.Bearer bearer =
          tokens.verify(
              spec.token(), spec.audiences().isEmpty() ? Tokens.API_AUDIENCES : spec.audiences());
      return TokenReviewStatus.EMPTY
          .withAuthenticated(true)
          .withUser(bearer.user().info())
          .withAudiences(bearer.audiences());
    } catch (Tokens.Refused refusal) {
      return TokenReviewStatus.EMPTY
          .withUser(UserInfo.EMPTY)
          .withError(String.valueOf(refusal.getMessage()));
    }
  }
}
