/// What every part of a node is given, and what each may ask of the machine. The parts meet only
/// here and in `kemudi.node`, which wires them.
@NullMarked
package kemudi.node.context;

import org.jspecify.annotations.NullMarked;
