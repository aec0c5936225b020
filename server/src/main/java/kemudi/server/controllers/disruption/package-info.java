/// Works out how many evictions each PodDisruptionBudget allows. The API spends that number.
@NullMarked
package kemudi.server.controllers.disruption;

import org.jspecify.annotations.NullMarked;
