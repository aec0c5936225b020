/// Addresses, ranges and ports as types. Reading one never asks DNS, and its text form holds
/// nothing but digits and separators, so it is safe in a rule or a command.
@NullMarked
package kemudi.model.net;

import org.jspecify.annotations.NullMarked;
