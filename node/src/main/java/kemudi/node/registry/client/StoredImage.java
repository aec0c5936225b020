package kemudi.node.registry.client;

import java.util.List;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.ImageName;

/// A tagged image in the registry.
///
/// @param name as a pod would name it
/// @param bytes of its blobs as stored, over all platforms; other images may share them
/// @param platforms such as `linux/amd64`; none for an artifact that is not an image
/// @param created when it says that it was built, or ""
public record StoredImage(
    ImageName name, Digest digest, long bytes, List<String> platforms, String created) {}
