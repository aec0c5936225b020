/// Keys, certificates and the files that carry them. Keys are ECDSA P-256, which is quick to make
/// and which every client reads.
@NullMarked
package kemudi.model.pki;

import org.jspecify.annotations.NullMarked;
