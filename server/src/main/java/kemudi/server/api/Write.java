package kemudi.server.api;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.auth.Access;
import kemudi.server.auth.User;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.WriteContext;
import kemudi.server.store.Store;
import org.jspecify.annotations.Nullable;

/// One write request on its way through the path: its options, and the steps that all verbs share.
final class Write implements WriteContext {
  /// How often a write starts again after losing a race before its sender hears of a conflict.
  private static final int MOST_ATTEMPTS = 200;

  static final String MODIFIED =
      "the object has been modified; please apply your changes to the latest version and try again";

  private final Request request;
  private final ResourceType<?> judgedAs;
  private final Store store;
  private final Guards guards;
  private final InstantSource clock;
  private final WriteOptions options;
  private final Queue<Runnable> afterAttempt = new ConcurrentLinkedQueue<>();

  /// Takes as `judgedAs` the type that authorization and admission are told of.
  Write(
      Request request, ResourceType<?> judgedAs, Store store, Guards guards, InstantSource clock) {
    this.request = request;
    this.judgedAs = judgedAs;
    this.store = store;
    this.guards = guards;
    this.clock = clock;
    this.options = WriteOptions.of(request);
  }

  Request request() {
    return request;
  }

  WriteOptions options() {
    return options;
  }

  @Override
  public User user() {
    return request.user();
  }

  @Override
  public boolean dryRun() {
    return options.dryRun();
  }

  @Override
  public Instant now() {
    return clock.instant().truncatedTo(java.time.temporal.ChronoUnit.SECONDS);
  }

  @Override
  public void warn(String message) {
    request.warnings().accept(message);
  }

  @Override
  public void audit(String key, String value) {
    request.notes().accept(key, value);
  }

  @Override
  public boolean isClaimed(String claim) {
    return store.isClaimed(claim);
  }

  void authorizeCreation() {
    guards.authorizer().require(user(), Access.ToResource.of("create", judgedAs, request.key()));
  }

  /// Repeats an attempt until it has not lost a race.
  <R> R untilCommitted(Supplier<Optional<R>> attempt) {
    for (int attempts = 0; attempts < MOST_ATTEMPTS; attempts++) {
      try {
        Optional<R> result = attempt.get();
        if (result.isPresent()) {
          return result.get();
        }
      } finally {
        for (Runnable due = afterAttempt.poll(); due != null; due = afterAttempt.poll()) {
          due.run();
        }
      }
    }
    throw ApiException.conflict(request.call().type(), request.key().name(), MODIFIED);
  }

  AdmissionRequest admission(
      AdmissionRequest.Operation operation,
      KindRules<?> body,
      ObjectKey key,
      @Nullable JsonObject old) {
    ResourceType<?> bodyType = body.successor().orElse(body.type());
    return new AdmissionRequest(
        operation,
        judgedAs,
        request.call().subresource(),
        bodyType,
        key,
        "",
        old == null ? null : shown(old, bodyType),
        options.forAdmission(operation),
        json -> Bodies.conform(body, json),
        this,
        afterAttempt::add);
  }

  JsonObject mutate(JsonObject object, AdmissionRequest admission) {
    JsonObject shown = shown(object, admission.bodyType());
    JsonObject result = shown;
    for (Admission step : guards.admission()) {
      result = step.mutate(result, admission);
    }
    if (result.equals(shown)) {
      return object;
    }
    return admission
        .conform()
        .apply(isRetired() ? result.with("apiVersion", object.get("apiVersion")) : result);
  }

  private JsonObject shown(JsonObject object, ResourceType<?> bodyType) {
    return isRetired() ? object.with("apiVersion", bodyType.apiVersion()) : object;
  }

  private boolean isRetired() {
    return !judgedAs.apiVersion().equals(request.call().type().apiVersion());
  }

  void admitConnection(JsonObject connectOptions) {
    Call call = request.call();
    AdmissionRequest admission =
        new AdmissionRequest(
            AdmissionRequest.Operation.CONNECT,
            call.type(),
            call.subresource(),
            ResourceType.dynamic(
                "", "v1", connectOptions.string("kind"), "", call.type().namespaced()),
            call.key(),
            "",
            null,
            JsonObject.EMPTY,
            json -> json,
            this,
            afterAttempt::add);
    admit(mutate(connectOptions, admission), admission);
  }

  void admit(@Nullable JsonObject object, AdmissionRequest admission) {
    JsonObject shown = object == null ? null : shown(object, admission.bodyType());
    for (Admission step : guards.admission()) {
      step.validate(shown, admission);
    }
  }
}
