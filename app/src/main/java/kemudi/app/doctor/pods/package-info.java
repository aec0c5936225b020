/// Why one pod does not run or is not ready, hop by hop. Each check finds its symptom in the pod's
/// status and Events, which any viewer of the namespace has. Nodes, logs and probes add evidence
/// where the caller may see them.
@NullMarked
package kemudi.app.doctor.pods;

import org.jspecify.annotations.NullMarked;
