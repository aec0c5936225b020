/// Who is calling and whether they may: the questions alone. The packages below answer them.
@NullMarked
package kemudi.server.auth;

import org.jspecify.annotations.NullMarked;
