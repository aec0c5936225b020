/// What a joining machine and a server say to each other. The server's side is
/// `kemudi.server.join`.
///
/// A machine first fetches the [Greeting] over a connection that it cannot verify yet, and compares
/// the authority in it with the hash in its [JoinToken]. Only over a connection verified by that
/// authority does it send an [Application], for which it gets a [Grant]. A [Renewal] gets it
/// another. A refusal is a `Problem` as JSON.
@NullMarked
package kemudi.model.join;

import org.jspecify.annotations.NullMarked;
