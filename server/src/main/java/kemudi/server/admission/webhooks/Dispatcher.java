package kemudi.server.admission.webhooks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import kemudi.model.api.admissionregistration.MutatingWebhookConfiguration;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.MalformedException;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.expressions.Clause;
import kemudi.server.admission.expressions.Vocabulary;
import kemudi.server.admission.matching.Invocation;
import kemudi.server.admission.matching.RequestMatcher;
import kemudi.server.auth.Authorizer;
import kemudi.server.patch.JsonPatch;
import kemudi.server.webhook.WebhookCaller;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// What mutating and validating webhooks share: whether to call one, and the call.
public final class Dispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

  /// How a call ended. It is kept as a value so that parallel calls can be reported in order.
  record Outcome(List<String> warnings, @Nullable ApiException refusal, JsonArray patch) {
    /// Passes on the warnings, and then throws the refusal if there is one.
    static void report(List<Outcome> outcomes, AdmissionRequest request) {
      outcomes.forEach(outcome -> outcome.warnings().forEach(request.context()::warn));
      for (Outcome outcome : outcomes) {
        if (outcome.refusal != null) {
          throw outcome.refusal;
        }
      }
    }
  }

  private final RequestMatcher matcher;
  private final WebhookCaller caller;
  private final Authorizer authorizer;

  public Dispatcher(RequestMatcher matcher, WebhookCaller caller, Authorizer authorizer) {
    this.matcher = matcher;
    this.caller = caller;
    this.authorizer = authorizer;
  }

  /// No webhook hears of admission's own configuration, so a broken one can always be removed.
  Optional<Invocation> match(Hook hook, @Nullable JsonObject object, AdmissionRequest request) {
    if (request.type().group().equals(MutatingWebhookConfiguration.TYPE.group())) {
      return Optional.empty();
    }
    return matcher
        .match(hook.criteria(), object, request)
        .filter(invocation -> meetsConditions(hook, invocation));
  }

  private boolean meetsConditions(Hook hook, Invocation invocation) {
    List<Clause> conditions = hook.conditions().get();
    try {
      return conditions.isEmpty()
          || Clause.allHold(conditions, Vocabulary.values(invocation, authorizer));
    } catch (Clause.Failure e) {
      if (hook.mayFail()) {
        return false;
      }
      throw invocation.request().forbidden(String.valueOf(e.getMessage()));
    }
  }

  Outcome call(Hook hook, Invocation invocation, boolean mutating) {
    String name = hook.spec().name();
    Review review = Review.of(hook, UUID.randomUUID().toString());
    try {
      Review.Answer answer = review.answer(post(hook, review.question(invocation)), mutating);
      return new Outcome(
          answer.warnings(), answer.allowed() ? null : answer.refusal(name), answer.patch());
    } catch (IOException e) {
      String failure = "failed calling webhook \"" + name + "\": " + e.getMessage();
      if (hook.mayFail()) {
        LOG.warn("{}; its failurePolicy lets the request pass", failure);
      }
      return new Outcome(
          List.of(), hook.mayFail() ? null : ApiException.internal(failure), JsonArray.EMPTY);
    }
  }

  /// The request's object after a webhook's patch, with the defaults that are due again.
  JsonObject patched(Hook hook, Invocation invocation, JsonArray patch) {
    JsonObject shown = invocation.object();
    String webhook = "admission webhook \"" + hook.spec().name() + "\"";
    if (shown == null || invocation.request().operation() == AdmissionRequest.Operation.CONNECT) {
      throw ApiException.internal(
          webhook + " attempted to modify the object, which is not supported for this operation");
    }
    try {
      JsonObject changed =
          JsonPatch.apply(shown, patch)
              .with("apiVersion", shown.get("apiVersion"))
              .with("kind", shown.get("kind"));
      return invocation.request().conform().apply(matcher.restore(changed, invocation));
    } catch (ApiException | MalformedException e) {
      throw ApiException.internal(
          webhook + " returned a patch that cannot be applied: " + e.getMessage());
    }
  }

  private JsonObject post(Hook hook, JsonObject question) throws IOException {
    try {
      return caller.call(
          hook.spec().clientConfig().json(),
          question,
          Duration.ofSeconds(requireNonNull(hook.spec().timeoutSeconds())));
    } catch (IOException e) {
      throw new IOException("failed to call webhook: " + e.getMessage(), e);
    }
  }
}
