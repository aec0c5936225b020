package kemudi.server.api;

import kemudi.model.api.meta.StatusCause;
import kemudi.model.client.ApiException;
import kemudi.model.client.Verb;
import kemudi.model.lifecycle.Problem;
import kemudi.server.store.Store;
import kemudi.server.validation.FieldErrors;

/// Reads the `resourceVersion` that a request asks for.
final class ResourceVersions {
  private ResourceVersions() {}

  /// The revision asked for, or 0 for the latest. Waits for the store to be current, and refuses a
  /// revision that it has never reached.
  static long requested(Request request, Store store) {
    String text = request.parameter("resourceVersion");
    if (!text.isEmpty() && !text.matches("[0-9]{1,18}")) {
      throw ApiException.badRequest(
          "invalid resource version: \"" + text + "\" is not a whole number");
    }
    barrier(store);
    return requireReached(text.isEmpty() ? 0 : Long.parseLong(text), store);
  }

  static void barrier(Store store) {
    try {
      store.barrier();
    } catch (Problem e) {
      throw ApiException.unavailable(e.getMessage(), e);
    }
  }

  static long requireReached(long revision, Store store) {
    long current = store.revision();
    if (revision > current) {
      throw ApiException.of(
              504,
              "Timeout",
              "Timeout: Too large resource version: " + revision + ", current: " + current)
          .withCause(
              StatusCause.EMPTY
                  .withReason("ResourceVersionTooLarge")
                  .withMessage("Too large resource version"))
          .withDetails(details -> details.withRetryAfterSeconds(1));
    }
    return revision;
  }

  /// Checks how `resourceVersionMatch` and `sendInitialEvents` are combined with the rest.
  static void checkOptions(Request request) {
    FieldErrors errors = new FieldErrors();
    FieldErrors at = errors.at("resourceVersionMatch");
    String match = request.parameter("resourceVersionMatch");
    String version = request.parameter("resourceVersion");
    boolean initialEvents = request.call().parameters().containsKey("sendInitialEvents");
    if (request.call().verb() == Verb.WATCH) {
      forbid(
          initialEvents && !match.equals("NotOlderThan"),
          at,
          "sendInitialEvents requires setting resourceVersionMatch to NotOlderThan");
      forbid(
          !initialEvents && !match.isEmpty(),
          at,
          "resourceVersionMatch is forbidden for watch unless sendInitialEvents is provided");
    } else {
      forbid(
          initialEvents, errors.at("sendInitialEvents"), "sendInitialEvents is forbidden for list");
      forbid(
          !match.isEmpty() && version.isEmpty(),
          at,
          "resourceVersionMatch is forbidden unless resourceVersion is provided");
      forbid(
          match.equals("Exact") && version.equals("0"),
          at,
          "resourceVersionMatch \"exact\" is forbidden for resourceVersion \"0\"");
      at.requireOneOf(match, "Exact", "NotOlderThan", "");
    }
    forbid(
        !match.isEmpty() && !request.parameter("continue").isEmpty(),
        at,
        "resourceVersionMatch is forbidden when continue is provided");
    errors.throwIfAny("meta.k8s.io", "ListOptions", "");
  }

  private static void forbid(boolean present, FieldErrors at, String detail) {
    if (present) {
      at.forbidden(detail);
    }
  }
}
