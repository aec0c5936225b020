/// Runs Jobs to their end, starts those of CronJobs on time, and deletes those whose time is up.
///
/// Each pod of a Job is counted once, whatever crashes: it carries a finalizer, is listed in the
/// status as uncounted when it ends, then loses the finalizer, and only then enters a counter.
@NullMarked
package kemudi.server.controllers.jobs;

import org.jspecify.annotations.NullMarked;
