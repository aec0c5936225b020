/// Jobs and CronJobs, and the two small languages in them, schedules and lists of indexes, which
/// their controllers read too.
@NullMarked
package kemudi.server.kinds.batch;

import org.jspecify.annotations.NullMarked;
