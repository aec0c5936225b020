/// What `./bench` measures, and how. These are no tests: they stand among test sources only to use
/// the harness of the end-to-end tests.
@NullMarked
package kemudi.bench;

import org.jspecify.annotations.NullMarked;
