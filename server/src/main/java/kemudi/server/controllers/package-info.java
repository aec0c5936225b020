/// The control loops that make the cluster's objects come true, a subpackage for each area.
///
/// They read through shared informers and write through the client, as any outside controller
/// would. After a write a pass waits until its informer shows it, so no pass acts twice on one
/// fact.
@NullMarked
package kemudi.server.controllers;

import org.jspecify.annotations.NullMarked;
