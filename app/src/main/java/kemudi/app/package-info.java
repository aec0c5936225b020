/// The program's entry point. The packages below it join a server and a node, which know nothing of
/// each other, into one daemon, and give people the commands that run it.
@NullMarked
package kemudi.app;

import org.jspecify.annotations.NullMarked;
