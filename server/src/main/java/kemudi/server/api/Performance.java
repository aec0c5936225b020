package kemudi.server.api;

import java.util.Optional;
import java.util.function.UnaryOperator;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;

/// Carries out a POST to a subresource, such as a pod's `binding`.
record Performance<T extends Resource<T>>(Shelf<T> shelf, Write write)
    implements Subresource.Target<T> {
  <B extends Resource<B>> Reply of(Subresource.Action<T, B> action) {
    KindRules<B> rules = new Bodies.Plain<>(action.bodyType());
    B sent = Bodies.decode(rules, write);
    B named =
        Bodies.located(
            sent.name().isEmpty()
                ? sent.editMetadata(metadata -> metadata.withName(key().name()))
                : sent,
            key());
    AdmissionRequest admission =
        write.admission(AdmissionRequest.Operation.CREATE, rules, key(), null);
    JsonObject body = write.mutate(named.json(), admission);
    write.admit(body, admission);
    return Reply.One.of(201, action.performer().perform(this, action.bodyType().view(body), write));
  }

  @Override
  public T get() {
    return shelf.get(key()).object();
  }

  @Override
  public T modify(UnaryOperator<T> change) {
    return write.untilCommitted(
        () -> {
          Shelf.Live<T> live = shelf.get(key());
          T changed = Bodies.normalized(shelf.kind(), change.apply(live.object()));
          return write.dryRun() || changed.equals(live.object())
              ? Optional.of(changed)
              : shelf.put(changed, live).map(Shelf.Live::object);
        });
  }

  private ObjectKey key() {
    return write.request().key();
  }
}
