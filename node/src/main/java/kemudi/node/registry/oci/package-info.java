/// The words of the OCI image and distribution specifications: digests, names, manifests and error
/// codes. A value of these types has been checked, so it is safe in a path, a URL or a header.
@NullMarked
package kemudi.node.registry.oci;

import org.jspecify.annotations.NullMarked;
