/// Makes HAProxy carry out a plan. Of an object's text, only names that are DNS names reach its
/// files: paths go in as hexadecimal, keys and certificates are encoded anew, and the rest is
/// numbers.
@NullMarked
package kemudi.node.ingress.haproxy;

import org.jspecify.annotations.NullMarked;
