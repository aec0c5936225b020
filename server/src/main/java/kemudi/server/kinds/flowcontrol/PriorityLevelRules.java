package kemudi.server.kinds.flowcontrol;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import kemudi.model.api.flowcontrol.LimitResponse;
import kemudi.model.api.flowcontrol.LimitedPriorityLevelConfiguration;
import kemudi.model.api.flowcontrol.PriorityLevelConfiguration;
import kemudi.model.api.flowcontrol.PriorityLevelConfigurationSpec;
import kemudi.model.api.flowcontrol.QueuingConfiguration;
import kemudi.model.json.Json;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// The PriorityLevelConfiguration kind.
final class PriorityLevelRules implements KindRules<PriorityLevelConfiguration> {
  private static final int MOST_QUEUES = 10_000_000;
  private static final int MOST_ENTROPY_BITS = 60;

  @Override
  public ResourceType<PriorityLevelConfiguration> type() {
    return PriorityLevelConfiguration.TYPE;
  }

  @Override
  public Traits traits() {
    return FlowControl.TRAITS;
  }

  @Override
  public PriorityLevelConfiguration withDefaults(PriorityLevelConfiguration level) {
    PriorityLevelConfigurationSpec spec = level.spec();
    if (spec.exempt() != null) {
      spec =
          spec.editExempt(
              exempt ->
                  exempt
                      .withNominalConcurrencyShares(exempt.nominalConcurrencySharesOr(0))
                      .withLendablePercent(exempt.lendablePercentOr(0)));
    }
    if (spec.limited() != null) {
      spec =
          spec.editLimited(
              limited ->
                  limited
                      .withNominalConcurrencyShares(limited.nominalConcurrencySharesOr(30))
                      .withLendablePercent(limited.lendablePercentOr(0))
                      .editLimitResponse(
                          response ->
                              response.queuing() == null
                                  ? response
                                  : response.editQueuing(PriorityLevelRules::withSizes)));
    }
    return level.withSpec(spec);
  }

  private static QueuingConfiguration withSizes(QueuingConfiguration queuing) {
    return queuing
        .withHandSize(queuing.handSize() == 0 ? 8 : queuing.handSize())
        .withQueues(queuing.queues() == 0 ? 64 : queuing.queues())
        .withQueueLengthLimit(queuing.queueLengthLimit() == 0 ? 50 : queuing.queueLengthLimit());
  }

  @Override
  public void validate(PriorityLevelConfiguration level, FieldErrors errors) {
    PriorityLevelConfigurationSpec spec = level.spec();
    FieldErrors at = errors.at("spec");
    boolean exempt = spec.type().equals("Exempt");
    at.at("type")
        .require(
            exempt == level.name().equals("exempt"),
            spec.type(),
            "must be 'Exempt' if and only if `name` is 'exempt'");
    if (exempt) {
      if (spec.limited() != null) {
        at.at("limited").forbidden("must be nil if the type is not Limited");
      }
      shares(
          spec.exemptOrEmpty().nominalConcurrencySharesOr(0),
          spec.exemptOrEmpty().lendablePercentOr(0),
          at.at("exempt"));
    } else if (at.at("type").requireOneOf(spec.type(), "Exempt", "Limited")) {
      if (spec.exempt() != null) {
        at.at("exempt").forbidden("must be nil if the type is Limited");
      }
      limited(spec.limited(), at.at("limited"));
    }
  }

  private static void shares(int shares, int lendable, FieldErrors errors) {
    errors
        .at("nominalConcurrencyShares")
        .require(shares >= 0, shares, "must be a non-negative integer");
    errors.at("lendablePercent").requireInRange(lendable, 0, 100);
  }

  private static void limited(
      @Nullable LimitedPriorityLevelConfiguration limited, FieldErrors errors) {
    if (limited == null) {
      errors.required("must not be empty when type is Limited");
      return;
    }
    shares(limited.nominalConcurrencySharesOr(0), limited.lendablePercentOr(0), errors);
    errors
        .at("borrowingLimitPercent")
        .require(
            limited.borrowingLimitPercentOr(0) >= 0,
            limited.borrowingLimitPercent(),
            "if specified, must be a non-negative integer");
    LimitResponse response = limited.limitResponse();
    FieldErrors at = errors.at("limitResponse", "queuing");
    errors.at("limitResponse", "type").requireOneOf(response.type(), "Queue", "Reject");
    if (response.type().equals("Reject") && response.queuing() != null) {
      at.forbidden("must be nil if limited.limitResponse.type is not Limited");
    } else if (response.type().equals("Queue") && response.queuing() == null) {
      at.required("must not be empty if limited.limitResponse.type is Limited");
    } else if (response.type().equals("Queue")) {
      queuing(response.queuingOrEmpty(), at);
    }
  }

  private static void queuing(QueuingConfiguration queuing, FieldErrors errors) {
    int queues = queuing.queues();
    int hand = queuing.handSize();
    errors
        .at("queueLengthLimit")
        .require(queuing.queueLengthLimit() > 0, queuing.queueLengthLimit(), "must be positive");
    errors.at("queues").require(queues > 0, queues, "must be positive");
    errors
        .at("queues")
        .require(queues <= MOST_QUEUES, queues, "must not be greater than " + MOST_QUEUES);
    FieldErrors at = errors.at("handSize");
    if (at.require(hand > 0, hand, "must be positive")
        && at.require(hand <= queues, hand, "should not be greater than queues (" + queues + ")")) {
      long bits = (long) Math.ceil(Math.log(queues) / Math.log(2) * hand);
      at.require(
          bits <= MOST_ENTROPY_BITS,
          hand,
          "required entropy bits of deckSize "
              + queues
              + " and handSize "
              + hand
              + " should not be greater than "
              + MOST_ENTROPY_BITS);
    }
  }

  @Override
  public List<String> warnings(PriorityLevelConfiguration level) {
    return FlowControl.warning(type());
  }

  @Override
  public List<Subresource<PriorityLevelConfiguration>> subresources() {
    return List.of(FlowControl.status());
  }

  @Override
  public List<Column<PriorityLevelConfiguration>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Type", level -> level.spec().type()),
        number("NominalConcurrencyShares", "nominalConcurrencyShares"),
        number("Queues", "limitResponse", "queuing", "queues"),
        number("HandSize", "limitResponse", "queuing", "handSize"),
        number("QueueLengthLimit", "limitResponse", "queuing", "queueLengthLimit"),
        Column.age());
  }

  private static Column<PriorityLevelConfiguration> number(String name, String... path) {
    return new Column<>(
        name,
        "string",
        "",
        "",
        0,
        (level, _) ->
            requireNonNullElse(level.spec().limitedOrEmpty().json().at(path), Json.of("<none>")));
  }
}
