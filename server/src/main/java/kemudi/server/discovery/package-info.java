/// Tells clients which groups, versions and resources there are, in both the aggregated form and
/// the older one with a document for each version.
@NullMarked
package kemudi.server.discovery;

import org.jspecify.annotations.NullMarked;
