/// Wires a server and simulated nodes together in a JVM that belongs to someone else, and leaves
/// nothing behind in it. Knows nothing of JUnit or fabric8, and is no public API.
@NullMarked
package kemudi.junit.internal;

import org.jspecify.annotations.NullMarked;
