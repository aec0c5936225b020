package kemudi.server.validation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import kemudi.model.api.meta.StatusCause;
import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.object.ResourceType;
import kemudi.model.value.IntOrString;
import kemudi.model.value.NameRule;
import kemudi.model.view.View;
import org.jspecify.annotations.Nullable;

/// A place in an object at which errors can be reported. All places that come from one root report
/// into one list, so a caller hears of every mistake at once.
public final class FieldErrors {
  private static final int LONGEST_VALUE = 1024;

  private final List<FieldError> errors;
  private final @Nullable FieldErrors parent;
  private final String step;
  private final boolean subscript;

  /// The root of an object, with no errors yet.
  public FieldErrors() {
    this(new ArrayList<>(), null, "", false);
  }

  private FieldErrors(
      List<FieldError> errors, @Nullable FieldErrors parent, String step, boolean subscript) {
    this.errors = errors;
    this.parent = parent;
    this.step = step;
    this.subscript = subscript;
  }

  public FieldErrors at(String... fields) {
    FieldErrors place = this;
    for (String field : fields) {
      place = new FieldErrors(errors, place, field, false);
    }
    return place;
  }

  public FieldErrors index(int index) {
    return key(Integer.toString(index));
  }

  public FieldErrors key(String key) {
    return new FieldErrors(errors, this, key, true);
  }

  /// Checks each item of the list at this place, at its own index.
  public <T> void each(List<T> items, BiConsumer<T, FieldErrors> check) {
    for (int i = 0; i < items.size(); i++) {
      check.accept(items.get(i), index(i));
    }
  }

  /// This place as upstream writes it, such as `spec.containers[0].name`.
  public String path() {
    String before = parent == null ? "" : parent.path();
    return subscript ? before + "[" + step + "]" : before.isEmpty() ? step : before + "." + step;
  }

  /// Every error reported so far, anywhere in the object.
  public List<FieldError> all() {
    return List.copyOf(errors);
  }

  /// How many there are; compare it before and after a check to learn whether that one failed.
  public int count() {
    return errors.size();
  }

  /// Throws upstream's 422 if anything was reported.
  public void throwIfAny(ResourceType<?> type, String name) {
    throwIfAny(type.group(), type.kind(), name);
  }

  public void throwIfAny(String group, String kind, String name) {
    if (!errors.isEmpty()) {
      throw refusal(group, kind, name);
    }
  }

  /// Upstream's 422 for what was reported.
  public ApiException refusal(String group, String kind, String name) {
    List<String> lines = errors.stream().map(FieldError::toString).distinct().toList();
    String subject = (group.isEmpty() ? kind : kind + "." + group) + " \"" + name + "\"";
    List<StatusCause> causes =
        errors.stream()
            .map(
                error ->
                    StatusCause.EMPTY
                        .withField(error.field())
                        .withReason(error.reason())
                        .withMessage(error.message()))
            .toList();
    return ApiException.of(
            422,
            "Invalid",
            subject + " is invalid: " + (lines.size() == 1 ? lines.getFirst() : lines))
        .withDetails(
            details -> details.withGroup(group).withKind(kind).withName(name).withCauses(causes));
  }

  // Reports. A detail may be "".

  public void required(String detail) {
    report("FieldValueRequired", "Required value", detail);
  }

  public void invalid(@Nullable Object value, String detail) {
    report("FieldValueInvalid", "Invalid value: " + shown(value), detail);
  }

  public void wrongType(@Nullable Object value, String detail) {
    report("FieldValueTypeInvalid", "Invalid value: " + shown(value), detail);
  }

  public void notSupported(@Nullable Object value, Collection<String> supported) {
    String all = supported.stream().map(FieldErrors::shown).collect(joining(", "));
    report(
        "FieldValueNotSupported",
        "Unsupported value: " + shown(value),
        all.isEmpty() ? "" : "supported values: " + all);
  }

  public void forbidden(String detail) {
    report("FieldValueForbidden", "Forbidden", detail);
  }

  public void duplicate(@Nullable Object value) {
    report("FieldValueDuplicate", "Duplicate value: " + shown(value), "");
  }

  public void notFound(@Nullable Object value) {
    report("FieldValueNotFound", "Not found: " + shown(value), "");
  }

  public void tooLong(long longest) {
    report(
        "FieldValueTooLong",
        "Too long",
        "may not be more than " + longest + (longest == 1 ? " byte" : " bytes"));
  }

  public void tooMany(long actual, long most) {
    report(
        "FieldValueTooMany",
        "Too many: " + actual,
        "must have at most " + most + (most == 1 ? " item" : " items"));
  }

  /// For an error that fits none of the forms above.
  public void report(String reason, String summary, String detail) {
    String path = path();
    errors.add(
        new FieldError(
            path.isEmpty() ? "<nil>" : path,
            reason,
            detail.isEmpty() ? summary : summary + ": " + detail));
  }

  // Checks. Each reports if it fails, and returns whether it passed.

  public boolean requireSet(String value) {
    if (value.isEmpty()) {
      required("");
    }
    return !value.isEmpty();
  }

  public boolean requireName(String value, NameRule rule) {
    List<String> problems = rule.problems(value);
    problems.forEach(problem -> invalid(value, problem));
    return problems.isEmpty();
  }

  /// Reports a missing name as required, and not as a name of the wrong form.
  public boolean requireSetName(String value, NameRule rule) {
    return requireSet(value) && requireName(value, rule);
  }

  public void requireAtMostBytes(String value, int most) {
    if (value.getBytes(UTF_8).length > most) {
      tooLong(most);
    }
  }

  public boolean requireAtMostItems(int count, int most) {
    if (count > most) {
      tooMany(count, most);
    }
    return count <= most;
  }

  /// Reports each repeated item of the list at this place, at its own index.
  public void requireDistinct(List<?> items) {
    Set<Object> seen = new HashSet<>();
    each(
        items,
        (item, at) -> {
          if (!seen.add(item)) {
            at.duplicate(item);
          }
        });
  }

  public boolean requireOneOf(String value, String... supported) {
    boolean passed = Arrays.asList(supported).contains(value);
    if (!passed) {
      notSupported(value, List.of(supported));
    }
    return passed;
  }

  /// Reports an invalid value unless a condition holds.
  public boolean require(boolean holds, @Nullable Object value, String detail) {
    if (!holds) {
      invalid(value, detail);
    }
    return holds;
  }

  /// Passes a value that is unset, as do the other checks of numbers.
  public boolean requireNonNegative(@Nullable Number value) {
    return require(
        value == null || value.longValue() >= 0, value, "must be greater than or equal to 0");
  }

  public boolean requireInRange(@Nullable Number value, long least, long most) {
    return (value == null || (value.longValue() >= least && value.longValue() <= most))
        || require(false, value, "must be between " + least + " and " + most + ", inclusive");
  }

  public boolean requireUnchanged(@Nullable Object value, @Nullable Object old) {
    return require(Objects.equals(value, old), value, "field is immutable");
  }

  /// A value as upstream's messages show it: as JSON, and cut if it is very long.
  public static String shown(@Nullable Object value) {
    String text =
        switch (value) {
          case null -> "null";
          case View view -> view.json().toString();
          case Json _, Number _, Boolean _, IntOrString.Int _ -> value.toString();
          case Collection<?> items ->
              items.stream().map(FieldErrors::shown).collect(joining(",", "[", "]"));
          case Map<?, ?> map ->
              map.entrySet().stream()
                  .map(each -> shown(each.getKey()) + ":" + shown(each.getValue()))
                  .collect(joining(",", "{", "}"));
          default -> Json.of(value.toString()).toString();
        };
    return text.length() <= LONGEST_VALUE ? text : text.substring(0, LONGEST_VALUE) + "...";
  }
}
