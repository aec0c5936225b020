package kemudi.server.store;

import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;

/// The keys that open Secrets, oldest first. The last one also seals them.
///
/// @param generation grows with each change, so that a server never goes back to an older set
record KeySet(long generation, List<SealingKey> keys) {
  private static final String HANDOVER = "handover";

  /// Throws [IllegalArgumentException] for anything but a set.
  static KeySet of(JsonObject json) {
    try {
      List<SealingKey> keys = json.array("keys").objects().stream().map(SealingKey::of).toList();
      if (keys.isEmpty()) {
        throw new IllegalArgumentException("it holds no key");
      }
      return new KeySet(json.integer("generation"), keys);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("a key has no date", e);
    }
  }

  JsonObject json() {
    return JsonObject.of("keys", JsonArray.from(keys, SealingKey::json))
        .with("generation", generation);
  }

  SealingKey current() {
    return keys.getLast();
  }

  Optional<SealingKey> find(String id) {
    return keys.stream().filter(key -> key.id().equals(id)).findFirst();
  }

  KeySet plus(SealingKey next) {
    return new KeySet(generation + 1, Stream.concat(keys.stream(), Stream.of(next)).toList());
  }

  KeySet currentAlone() {
    return new KeySet(generation + 1, List.of(current()));
  }

  /// This set, for other servers to read: sealed with each of its keys, so that any one of them
  /// opens it, however many rotations a server has missed.
  byte[] handover() {
    byte[] plain = JsonWriter.bytes(json());
    List<String> copies =
        keys.stream()
            .map(key -> Base64.getEncoder().encodeToString(key.seal(HANDOVER, plain)))
            .toList();
    return JsonWriter.bytes(
        JsonObject.of("copies", JsonArray.ofStrings(copies)).with("generation", generation));
  }

  /// The newer of this set and one that is handed over. Nothing if that one is newer, and none of
  /// these keys opens it.
  Optional<KeySet> after(byte[] handover) {
    JsonObject json = JsonReader.readObject(handover);
    if (json.integer("generation") <= generation) {
      return Optional.of(this);
    }
    return json.array("copies").strings().stream()
        .map(Base64.getDecoder()::decode)
        .flatMap(
            copy ->
                SealingKey.idOf(copy)
                    .flatMap(this::find)
                    .flatMap(key -> key.open(HANDOVER, copy))
                    .stream())
        .map(plain -> of(JsonReader.readObject(plain)))
        .findFirst();
  }
}
