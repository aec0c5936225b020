/// The dashboard: its files, a browser's way in, and the few answers that the page cannot get from
/// the API by itself. It has no rights of its own. Whatever it reads or changes is a request to the
/// API's port with the browser's session, so RBAC, admission, the throttle and the audit log apply.
/// Until a browser comes, only [kemudi.app.dashboard.DashboardDoor] is loaded.
@NullMarked
package kemudi.app.dashboard;

import org.jspecify.annotations.NullMarked;
