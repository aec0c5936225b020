package kemudi.model.workload;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.meta.Condition;
import kemudi.model.object.Resource;

/// Reads and writes `status.conditions`, which has the same core fields in every kind.
public final class StatusConditions {
  private static final String FIELD = "conditions";

  private StatusConditions() {}

  public static Condition of(String type, String status, String reason, String message) {
    return Condition.EMPTY
        .withType(type)
        .withStatus(status)
        .withReason(reason)
        .withMessage(message);
  }

  public static Optional<Condition> find(Resource<?> object, String type) {
    return all(object).stream().filter(condition -> condition.type().equals(type)).findFirst();
  }

  /// `True`, `False` or `Unknown`; "" if the object has no such condition.
  public static String status(Resource<?> object, String type) {
    return find(object, type).map(Condition::status).orElse("");
  }

  public static boolean isTrue(Resource<?> object, String type) {
    return status(object, type).equals("True");
  }

  /// Sets a condition. Its transition time moves only with its status, and fields peculiar to the
  /// kind stay, so an object that already says this comes back equal.
  public static <T extends Resource<T>> T set(T object, Condition wanted, Instant now) {
    Condition present = find(object, wanted.type()).orElse(Condition.EMPTY);
    boolean sameStatus = present.status().equals(wanted.status());
    if (sameStatus
        && present.reason().equals(wanted.reason())
        && present.message().equals(wanted.message())) {
      return object;
    }
    Condition changed =
        present
            .withType(wanted.type())
            .withStatus(wanted.status())
            .withReason(wanted.reason())
            .withMessage(wanted.message())
            .withLastTransitionTime(sameStatus ? present.lastTransitionTimeOr(now) : now);
    List<Condition> conditions = new ArrayList<>(all(object));
    int at = conditions.indexOf(present);
    if (at < 0) {
      conditions.add(changed);
    } else {
      conditions.set(at, changed);
    }
    return with(object, conditions);
  }

  public static <T extends Resource<T>> T remove(T object, String type) {
    return find(object, type).isEmpty()
        ? object
        : with(
            object,
            all(object).stream().filter(condition -> !condition.type().equals(type)).toList());
  }

  private static List<Condition> all(Resource<?> object) {
    return Condition.CODEC.list().getOr(object.json().object("status"), FIELD, List.of());
  }

  private static <T extends Resource<T>> T with(T object, List<Condition> conditions) {
    return object
        .resourceType()
        .view(
            object
                .json()
                .edit(
                    "status",
                    status -> Condition.CODEC.list().putUnlessEmpty(status, FIELD, conditions)));
  }
}
