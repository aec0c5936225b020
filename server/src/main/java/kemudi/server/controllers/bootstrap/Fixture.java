package kemudi.server.controllers.bootstrap;

import java.util.Optional;
import java.util.function.UnaryOperator;
import kemudi.model.client.Client;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;

/// An object that must exist.
///
/// @param repair puts right what must hold of an existing one, and leaves the rest to its users
record Fixture<T extends Resource<T>>(T wanted, UnaryOperator<T> repair) {
  static <T extends Resource<T>> Fixture<T> of(T wanted) {
    return new Fixture<>(wanted, present -> present);
  }

  void ensure(Client client) {
    Optional<T> present = client.find(wanted.resourceType(), wanted.key());
    if (present.isEmpty()) {
      client.createIfAbsent(wanted);
    } else {
      present
          .map(repair)
          .filter(repaired -> !repaired.equals(present.get()))
          .ifPresent(client::update);
    }
  }

  /// Tells of each change to the object.
  void watch(Informers informers, Runnable changed) {
    ObjectKey key = wanted.key();
    Informer<T> informer = informers.of(wanted.resourceType());
    informer.onChange(
        object -> {
          if (object.key().equals(key)) {
            changed.run();
          }
        });
    informer.awaitSynced();
  }
}
