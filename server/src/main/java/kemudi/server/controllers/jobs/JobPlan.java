package kemudi.server.controllers.jobs;

import java.util.List;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Next;

/// What one pass does for a Job, in this order.
///
/// @param job with its new status
/// @param track adopted pods, which get the finalizer
/// @param release pods that lose it, being listed in the status or not meant to count
record JobPlan(
    Job job, List<Pod> track, List<Pod> release, List<Pod> delete, List<Pod> create, Next next) {}
