package kemudi.server.kinds.apiregistration;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.apiregistration.APIService;
import kemudi.model.api.apiregistration.APIServiceCondition;

/// Whether an APIService answers, as its `Available` condition tells it.
public record Availability(boolean available, String reason, String message) {
  public static final Availability LOCAL =
      new Availability(true, "Local", "Local APIServices are always available");
  public static final Availability PASSED = new Availability(true, "Passed", "all checks passed");

  private static final String TYPE = "Available";

  static Optional<APIServiceCondition> conditionOf(APIService api) {
    return api.status().conditions().stream().filter(each -> each.type().equals(TYPE)).findFirst();
  }

  public APIService shownOn(APIService api, Instant now) {
    String status = available ? "True" : "False";
    Instant since =
        conditionOf(api)
            .filter(old -> old.status().equals(status))
            .map(old -> old.lastTransitionTimeOr(now))
            .orElse(now);
    APIServiceCondition condition =
        APIServiceCondition.EMPTY
            .withType(TYPE)
            .withStatus(status)
            .withReason(reason)
            .withMessage(message)
            .withLastTransitionTime(since);
    List<APIServiceCondition> others =
        api.status().conditions().stream().filter(each -> !each.type().equals(TYPE)).toList();
    return api.editStatus(old -> old.withConditions(others).addToConditions(condition));
  }
}
