/// The checks and changes that span objects: they run on every write, between a kind's defaults and
/// the commit. This package has the contract; the packages below have the steps.
@NullMarked
package kemudi.server.admission;

import org.jspecify.annotations.NullMarked;
