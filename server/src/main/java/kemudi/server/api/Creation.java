package kemudi.server.api;

import java.util.Optional;
import java.util.UUID;
import java.util.random.RandomGenerator;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.MetadataChecks;

/// Creates one object.
record Creation<T extends Resource<T>>(Shelf<T> shelf, Write write, RandomGenerator random) {
  /// No vowels and no digits that look like them, so that a generated name spells no word.
  private static final String SUFFIX_LETTERS = "bcdfghjklmnpqrstvwxz2456789";

  private static final int SUFFIX_LENGTH = 5;
  private static final int LONGEST_PREFIX = 63 - SUFFIX_LENGTH;

  /// Answers a POST to the collection.
  Reply post() {
    T sent = Bodies.located(Bodies.decode(kind(), write), write.request().key());
    if (kind() instanceof KindRules.Answered<T> answered) {
      return Reply.One.of(201, answer(answered, sent));
    }
    if (!sent.resourceVersion().isEmpty() && !sent.resourceVersion().equals("0")) {
      throw ApiException.of(500, "", "resourceVersion should not be set on objects to be created");
    }
    T owned = owned(sent);
    return write.untilCommitted(
        () -> {
          Optional<Reply> reply = attempt(owned);
          if (reply.isEmpty() && !sent.name().isEmpty() && shelf.findItem(sent.key()).isPresent()) {
            throw ApiException.alreadyExists(shelf.type(), sent.name());
          }
          return reply; // else a generated name or a claim was taken, and another may be free
        });
  }

  /// Records that the writer owns all that it sent.
  T owned(T sent) {
    return shelf
        .type()
        .view(
            Ownership.of(kind(), new Door.Main<>(kind()), "")
                .recordUpdate(null, sent.json(), write.options().manager(), write.now()));
  }

  /// Takes an object whose ownership is recorded. Returns nothing if its name or a claim is taken.
  Optional<Reply> attempt(T sent) {
    AdmissionRequest admission =
        write.admission(Operation.CREATE, kind(), sent.key(), null).about(sent);
    T mutated =
        Bodies.located(
            shelf.type().view(write.mutate(withoutSystemFields(sent).json(), admission)),
            write.request().key());
    T object = Bodies.normalized(kind(), kind().prepareCreate(born(mutated), write));
    validate(object);
    kind().warnings(object).forEach(write::warn);
    write.admit(object.json(), admission.about(object));
    if (write.dryRun()) {
      return shelf.findItem(object.key()).isPresent()
          ? Optional.empty()
          : Optional.of(Reply.One.of(201, object.json()));
    }
    return shelf.put(object, null).map(live -> new Reply.One(201, live.item()));
  }

  private JsonObject answer(KindRules.Answered<T> answered, T sent) {
    AdmissionRequest admission = write.admission(Operation.CREATE, kind(), sent.key(), null);
    T object =
        answered.prepareCreate(shelf.type().view(write.mutate(sent.json(), admission)), write);
    FieldErrors errors = new FieldErrors();
    answered.validate(object, errors);
    answered.validateCreate(object, errors);
    errors.throwIfAny(shelf.type(), object.name());
    write.admit(object.json(), admission);
    return answered.answer(object, write);
  }

  private T withoutSystemFields(T object) {
    return object.editMetadata(
        metadata ->
            metadata
                .withUid("")
                .withResourceVersion("")
                .withSelfLink("")
                .withCreationTimestamp(null)
                .withDeletionTimestamp(null)
                .withDeletionGracePeriodSeconds(null));
  }

  private T born(T object) {
    Traits traits = kind().traits();
    ObjectMeta metadata =
        withoutSystemFields(object).metadata().withUid(newUid()).withCreationTimestamp(write.now());
    if (metadata.name().isEmpty() && !metadata.generateName().isEmpty()) {
      metadata = metadata.withName(generatedName(metadata.generateName()));
    }
    if (traits.has(Trait.GENERATION)) {
      metadata = metadata.withGeneration(1);
    }
    boolean clearsStatus = Door.hasStatus(kind()) && !traits.has(Trait.STATUS_ON_CREATE);
    return shelf
        .type()
        .view(clearsStatus ? object.json().without("status") : object.json())
        .withMetadata(metadata);
  }

  private void validate(T object) {
    FieldErrors errors = new FieldErrors();
    MetadataChecks.names(
        object.metadata(),
        kind().traits().nameRule(),
        shelf.type().namespaced(),
        errors.at("metadata"));
    MetadataChecks.content(object.metadata(), errors.at("metadata"));
    if (kind().traits().has(Trait.QUALIFIED_FINALIZERS)) {
      MetadataChecks.qualifiedFinalizers(
          object.metadata().finalizers(), errors.at("metadata", "finalizers"));
    }
    kind().validate(object, errors);
    kind().validateCreate(object, errors);
    errors.throwIfAny(shelf.type(), object.name());
  }

  private String generatedName(String prefix) {
    StringBuilder name =
        new StringBuilder(prefix.substring(0, Math.min(prefix.length(), LONGEST_PREFIX)));
    for (int i = 0; i < SUFFIX_LENGTH; i++) {
      name.append(SUFFIX_LETTERS.charAt(random.nextInt(SUFFIX_LETTERS.length())));
    }
    return name.toString();
  }

  /// A version 4 UUID.
  private String newUid() {
    return new UUID(
            (random.nextLong() & ~0xf000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE)
        .toString();
  }

  private KindRules<T> kind() {
    return shelf.kind();
  }
}
