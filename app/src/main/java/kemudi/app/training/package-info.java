/// The runs from which the launcher makes the JVM's ahead-of-time caches. A class that is loaded
/// here is ready-made at every later start.
@NullMarked
package kemudi.app.training;

import org.jspecify.annotations.NullMarked;
