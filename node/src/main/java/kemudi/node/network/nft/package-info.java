/// Our one nftables table as a value, and the loop that keeps the kernel's copy equal to it.
///
/// Each owner, such as one Service, states its whole [kemudi.node.network.nft.Ruleset]. What
/// differs from the last commit goes to the kernel in one transaction, so a change costs the same
/// however many other owners there are. Rules are made of addresses, numbers and our own words
/// alone: no text that a user wrote is ever part of a script.
@NullMarked
package kemudi.node.network.nft;

import org.jspecify.annotations.NullMarked;
