package kemudi.model.image;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import kemudi.model.api.openshift.image.Image;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.object.ObjectKey;

/// The registry, as image streams need it. A stream's repository is `NAMESPACE/NAME`, provided that
/// it belongs to that namespace. Methods block, and fail with an [ApiException] that says why.
public interface Repositories {
  /// Has the listener hear of each stream's repository that holds an image, and from then on of
  /// each that changes. It must not block.
  void onChange(Consumer<ObjectKey> listener);

  /// The digest of each tag.
  Map<String, String> tags(ObjectKey stream);

  boolean holds(ObjectKey stream, String digest);

  /// Describes an image of any registry, if the pods of this namespace could pull it. Its
  /// `dockerImageReference` is by digest, and begins with [PullSpecs#REGISTRY] if we hold it.
  ///
  /// @param insecure whether an outside registry may lack TLS, or a certificate that we trust
  Image lookUp(String namespace, String image, boolean insecure);

  /// The tags of a repository of any registry, on the terms of [#lookUp].
  List<String> listTags(String namespace, String repository, boolean insecure);

  /// Gives an image that we hold a tag in a stream's repository. The caller answers for the right
  /// to read it.
  void tag(String image, ObjectKey stream, String tag);

  /// Removes a tag, if it is there.
  void untag(ObjectKey stream, String tag);

  void delete(ObjectKey stream);

  /// The same, but what servers share is changed through this client. So a leader's changes are
  /// fenced as its other writes are.
  Repositories writingThrough(Client writer);

  /// For an API that runs with no registry.
  Repositories NONE =
      new Repositories() {
        @Override
        public void onChange(Consumer<ObjectKey> listener) {}

        @Override
        public Map<String, String> tags(ObjectKey stream) {
          return Map.of();
        }

        @Override
        public boolean holds(ObjectKey stream, String digest) {
          return false;
        }

        @Override
        public Image lookUp(String namespace, String image, boolean insecure) {
          throw absent();
        }

        @Override
        public List<String> listTags(String namespace, String repository, boolean insecure) {
          throw absent();
        }

        @Override
        public void tag(String image, ObjectKey stream, String tag) {
          throw absent();
        }

        @Override
        public void untag(ObjectKey stream, String tag) {}

        @Override
        public void delete(ObjectKey stream) {}

        @Override
        public Repositories writingThrough(Client writer) {
          return this;
        }
      };

  private static ApiException absent() {
    return ApiException.unavailable("this server has no registry", null);
  }
}
