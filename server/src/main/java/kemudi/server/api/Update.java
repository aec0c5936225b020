package kemudi.server.api;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.random.RandomGenerator;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.PatchType;
import kemudi.model.client.Verb;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.object.Resource;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import kemudi.server.api.Shelf.Live;
import kemudi.server.apply.FieldOwnership;
import kemudi.server.patch.JsonPatch;
import kemudi.server.patch.MergePatch;
import kemudi.server.patch.StrategicMergePatch;
import kemudi.server.rules.Trait;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.MetadataChecks;
import org.jspecify.annotations.Nullable;

/// Changes one object by PUT or PATCH, through any door.
record Update<T extends Resource<T>, B extends Resource<B>>(
    Shelf<T> shelf, Door<T, B> door, Write write, RandomGenerator random) {

  Reply run() {
    Call call = call();
    if (call.patchType() == PatchType.STRATEGIC && door.body().traits().has(Trait.CUSTOM)) {
      throw ApiException.of(
          415,
          "UnsupportedMediaType",
          "the body of the request was in an unknown format - accepted media types include: application/json-patch+json, application/merge-patch+json, application/apply-patch+yaml");
    }
    B whole =
        call.verb() == Verb.UPDATE
            ? Bodies.located(Bodies.decode(door.body(), write), call.key())
            : null;
    return write.untilCommitted(
        () -> {
          Optional<Live<T>> live = shelf.find(call.key());
          if (live.isEmpty()) {
            return create(whole);
          }
          B shown = door.show(live.get().object());
          return change(live.get(), shown, whole == null ? patched(shown) : whole);
        });
  }

  /// An apply creates what is missing, and so does a PUT of some kinds.
  private Optional<Reply> create(@Nullable B whole) {
    boolean creates =
        call().patchType() == PatchType.APPLY
            || (whole != null && shelf.kind().traits().has(Trait.CREATED_BY_UPDATE));
    if (!creates || !call().subresource().isEmpty()) {
      throw ApiException.notFound(shelf.type(), call().key().name());
    }
    write.authorizeCreation();
    T object = shelf.type().view((whole == null ? applied(null) : whole).json());
    if (!object.uid().isEmpty()) {
      throw conflict(
          "uid mismatch: the provided object specified UID "
              + object.uid()
              + ", and no existing object was found");
    }
    Creation<T> creation = new Creation<>(shelf, write, random);
    return creation.attempt(whole == null ? object : creation.owned(object));
  }

  private Optional<Reply> change(Live<T> live, B shown, B sent) {
    T old = live.object();
    checkPreconditions(sent, old);
    AdmissionRequest admission =
        write.admission(Operation.UPDATE, door.body(), call().key(), shown.json());
    boolean recorded = door instanceof Door.Scaling || call().patchType() == PatchType.APPLY;
    JsonObject proposed = recorded ? sent.json() : recordUpdate(shown.json(), sent.json());
    B mutated =
        Bodies.located(door.body().type().view(write.mutate(proposed, admission)), call().key());
    T merged = door.merge(mutated, old, write);
    if (door instanceof Door.Scaling<?> scaling) {
      merged = shelf.type().view(recordScaling(scaling, old.json(), merged.json()));
    }
    T object = withSystemFields(Bodies.normalized(shelf.kind(), merged), old);
    validate(object, old);
    write.admit(door.show(object).json(), admission);
    return commit(object, live).map(this::reply);
  }

  private Optional<Item> commit(T object, Live<T> live) {
    if (FieldOwnership.sameButForTimes(live.object().json(), object.json())
        && !shelf.isOutdated(object.key())) {
      return Optional.of(
          live.item()); // no new revision, or controllers would wake each other for ever
    }
    if (write.dryRun()) {
      return Optional.of(new Item.Built(object.json()));
    }
    if (Deletion.isDue(shelf.kind(), object)) {
      return shelf.remove(live).map(_ -> new Item.Built(object.json()));
    }
    return shelf.put(object, live).map(Live::item);
  }

  private Reply reply(Item item) {
    return door instanceof Door.Scaling
        ? Reply.One.of(200, door.show(shelf.type().view(item.tree())).json())
        : new Reply.One(200, item);
  }

  private B patched(B shown) {
    Json patch = write.request().body();
    return switch (requireNonNull(call().patchType())) {
      case JSON -> decoded(JsonPatch.apply(shown.json(), patch));
      case MERGE -> decoded(MergePatch.apply(shown.json(), patch));
      case STRATEGIC ->
          decoded(StrategicMergePatch.apply(shown.json(), patch, door.body().schema()));
      case APPLY ->
          door instanceof Door.Scaling
              ? decoded(MergePatch.apply(shown.json(), patch))
              : applied(shown.json());
    };
  }

  private B applied(@Nullable JsonObject live) {
    JsonObject config = JsonReader.expectObject(write.request().body());
    JsonObject merged =
        ownership()
            .apply(live, config, write.options().manager(), write.options().force(), write.now());
    return decoded(
        merged.edit(
            "metadata",
            metadata ->
                metadata.has("name") ? metadata : metadata.with("name", call().key().name())));
  }

  private B decoded(JsonObject patched) {
    return Bodies.located(Bodies.decodePatched(door.body(), patched, write), call().key());
  }

  private void checkPreconditions(B sent, T old) {
    // A patch that changes the uid fails validation instead, but a Scale's metadata never gets
    // there.
    boolean uidIsPrecondition = call().verb() == Verb.UPDATE || door instanceof Door.Scaling;
    if (uidIsPrecondition && !sent.uid().isEmpty() && !sent.uid().equals(old.uid())) {
      throw conflict(
          "Precondition failed: UID in precondition: "
              + sent.uid()
              + ", UID in object meta: "
              + old.uid());
    }
    String version = sent.resourceVersion();
    if (version.isEmpty() || version.equals("0")) {
      if (door.body().traits().has(Trait.VERSION_REQUIRED)) {
        FieldErrors errors = new FieldErrors();
        errors.at("metadata", "resourceVersion").invalid(0, "must be specified for an update");
        errors.throwIfAny(shelf.type().group(), shelf.type().resource(), old.name());
      }
    } else if (!version.equals(old.resourceVersion())) {
      throw conflict(Write.MODIFIED);
    }
  }

  /// Puts back the metadata that is the server's, whatever was sent for it.
  private T withSystemFields(T object, T old) {
    ObjectMeta before = old.metadata();
    ObjectMeta after = object.metadata();
    boolean newGeneration =
        shelf.kind().traits().has(Trait.GENERATION)
            && shelf.kind().isNewGeneration(object, old)
            && !call().subresource().equals("status");
    return object.withMetadata(
        after
            .withUid(after.uid().isEmpty() ? before.uid() : after.uid())
            .withResourceVersion(before.resourceVersion())
            .withSelfLink("")
            .withGeneration(before.generation() + (newGeneration ? 1 : 0))
            .withCreationTimestamp(before.creationTimestamp())
            .withDeletionTimestamp(
                old.isDeleting() ? before.deletionTimestamp() : after.deletionTimestamp())
            .withDeletionGracePeriodSeconds(
                after.deletionGracePeriodSeconds() == null
                    ? before.deletionGracePeriodSeconds()
                    : after.deletionGracePeriodSeconds()));
  }

  private void validate(T object, T old) {
    FieldErrors errors = new FieldErrors();
    MetadataChecks.content(object.metadata(), errors.at("metadata"));
    MetadataChecks.update(object.metadata(), old.metadata(), errors.at("metadata"));
    if (shelf.kind().traits().has(Trait.QUALIFIED_FINALIZERS)) {
      MetadataChecks.qualifiedFinalizers(
          object.metadata().finalizers(), errors.at("metadata", "finalizers"));
    }
    door.validate(object, old, errors);
    errors.throwIfAny(shelf.type(), object.name());
    if (call().subresource().isEmpty()) {
      shelf.kind().warnings(object).forEach(write::warn);
    }
  }

  /// A Scale has no owners of its own: a write to it is a write to its object's count of replicas.
  private JsonObject recordScaling(Door.Scaling<?> scaling, JsonObject before, JsonObject after) {
    if (call().patchType() != PatchType.APPLY) {
      return recordUpdate(before, after);
    }
    JsonObject config = scaling.restate(write.request().body());
    JsonObject applied =
        ownership()
            .apply(before, config, write.options().manager(), write.options().force(), write.now());
    return after.edit(
        "metadata",
        metadata -> metadata.with("managedFields", applied.at("metadata", "managedFields")));
  }

  private JsonObject recordUpdate(JsonObject before, JsonObject after) {
    return ownership().recordUpdate(before, after, write.options().manager(), write.now());
  }

  private FieldOwnership ownership() {
    return Ownership.of(shelf.kind(), door, call().subresource());
  }

  private ApiException conflict(String why) {
    return ApiException.conflict(shelf.type(), call().key().name(), why);
  }

  private Call call() {
    return write.request().call();
  }
}
