package kemudi.server.metrics;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.object.AnyResource;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.schema.Schema;
import kemudi.model.value.Quantity;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;

/// What the two kinds share: each object tells of the Node or Pod that has its name.
abstract class MetricsRules implements KindRules.Computed<AnyResource> {
  private static final Schema.Struct OPEN =
      new Schema.Struct("Metrics", false, Schema.Any.DEDUCED, List::of);

  private final ResourceType<AnyResource> type;

  MetricsRules(String kind, String resource, boolean namespaced) {
    this.type = ResourceType.dynamic("metrics.k8s.io", "v1beta1", kind, resource, namespaced);
  }

  @Override
  public ResourceType<AnyResource> type() {
    return type;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.GET, Verb.LIST).with(Trait.STAND_IN);
  }

  @Override
  public Schema.Struct schema() {
    return OPEN;
  }

  @Override
  public List<Column<AnyResource>> columns() {
    return List.of(
        Column.objectName(),
        total("cpu"),
        total("memory"),
        Column.<AnyResource>text("Window", each -> each.json().string("window"))
            .declaredAs("string", "duration"));
  }

  /// The parts of an object that have a `usage`.
  abstract List<JsonObject> users(AnyResource metrics);

  private Column<AnyResource> total(String resource) {
    return Column.<AnyResource>text(
            resource,
            metrics ->
                users(metrics).stream()
                    .map(user -> Quantity.parse(user.object("usage").string(resource)))
                    .reduce(Quantity::plus)
                    .orElse(Quantity.ZERO)
                    .toString())
        .declaredAs("string", "quantity");
  }

  /// An object with no usage yet, whose time and window are those of a part of a summary.
  JsonObject about(Resource<?> subject, JsonObject stats, Instant now) {
    JsonObject cpu = stats.object("cpu");
    BigDecimal seconds = BigDecimal.valueOf(cpu.integer("windowMillis"), 3);
    return type.named(subject.key())
        .editMetadata(metadata -> metadata.withLabels(subject.labels()).withCreationTimestamp(now))
        .json()
        .with("timestamp", cpu.string("time"))
        .with("window", seconds.stripTrailingZeros().toPlainString() + "s");
  }

  static JsonObject usage(JsonObject stats) {
    BigDecimal cores = BigDecimal.valueOf(stats.object("cpu").integer("usageNanoCores"), 9);
    return JsonObject.of("cpu", Quantity.of(cores, Quantity.Format.DECIMAL).toString())
        .with(
            "memory",
            Quantity.ofBytes(stats.object("memory").integer("workingSetBytes")).toString());
  }
}
