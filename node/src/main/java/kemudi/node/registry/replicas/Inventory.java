package kemudi.node.registry.replicas;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;
import kemudi.node.registry.store.Repository;

/// What one repository holds.
///
/// @param tags the one that was pushed last comes last
record Inventory(Repository owner, Set<Digest> manifests, List<Tagged> tags) {
  record Tagged(Tag tag, Digest digest) {}

  static Inventory empty(Repository owner) {
    return new Inventory(owner, Set.of(), List.of());
  }

  static Inventory of(JsonObject json) {
    return new Inventory(
        new Repository(
            new RepositoryName(json.string("name")),
            json.string("namespace"),
            json.string("namespaceUid")),
        json.array("manifests").strings().stream()
            .map(Digest::parse)
            .collect(Collectors.toUnmodifiableSet()),
        json.array("tags").objects().stream()
            .map(
                each ->
                    new Tagged(new Tag(each.string("tag")), Digest.parse(each.string("digest"))))
            .toList());
  }

  JsonObject json() {
    return JsonObject.of("name", name().text())
        .with("namespace", owner.namespace())
        .with("namespaceUid", owner.namespaceUid())
        .with(
            "manifests",
            JsonArray.ofStrings(manifests.stream().map(Digest::toString).sorted().toList()))
        .with(
            "tags",
            JsonArray.from(
                tags,
                each ->
                    JsonObject.of("tag", each.tag().text())
                        .with("digest", each.digest().toString())));
  }

  RepositoryName name() {
    return owner.name();
  }

  boolean isEmpty() {
    return manifests.isEmpty();
  }

  Optional<Digest> resolve(Reference reference) {
    return switch (reference) {
      case Digest digest -> Optional.of(digest).filter(manifests::contains);
      case Tag tag ->
          tags.stream().filter(each -> each.tag().equals(tag)).map(Tagged::digest).findFirst();
    };
  }

  List<Tag> tagsOf(Digest digest) {
    return tags.stream().filter(each -> each.digest().equals(digest)).map(Tagged::tag).toList();
  }

  /// With all that the other holds, whose tags win.
  Inventory plus(Inventory pushed) {
    return new Inventory(
        pushed.owner,
        Stream.concat(manifests.stream(), pushed.manifests.stream())
            .collect(Collectors.toUnmodifiableSet()),
        Stream.concat(
                tags.stream().filter(each -> pushed.resolve(each.tag()).isEmpty()),
                pushed.tags.stream())
            .toList());
  }

  /// Without these tags, and without these manifests and all of their tags.
  Inventory minus(Collection<? extends Reference> gone) {
    return new Inventory(
        owner,
        manifests.stream()
            .filter(digest -> !gone.contains(digest))
            .collect(Collectors.toUnmodifiableSet()),
        tags.stream()
            .filter(each -> !gone.contains(each.tag()) && !gone.contains(each.digest()))
            .toList());
  }
}
