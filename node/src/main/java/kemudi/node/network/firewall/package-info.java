/// Reads other programs' firewall rules, and says which of them drop what pods need and how their
/// owner can mend that. It changes nothing: a drop in any table is final, so no rule of ours could
/// undo one, and those tables are not ours to edit.
@NullMarked
package kemudi.node.network.firewall;

import org.jspecify.annotations.NullMarked;
