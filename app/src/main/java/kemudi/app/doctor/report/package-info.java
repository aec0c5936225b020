/// What doctor concludes, and how that reads as text and as JSON.
@NullMarked
package kemudi.app.doctor.report;

import org.jspecify.annotations.NullMarked;
