package kemudi.app.dashboard;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.InstantSource;
import kemudi.model.http.Exchange;
import kemudi.server.ControlPlane;
import kemudi.server.Doors;
import kemudi.server.http.ApiHandler;
import kemudi.server.http.Route;
import org.jspecify.annotations.Nullable;

/// Takes the dashboard's URLs on the API's port, and makes the dashboard when the first one comes.
public final class DashboardDoor implements Doors.Front {
  /// The first page.
  public static final String HOME = "/dashboard/";

  private final ControlPlane server;
  private final Route depot;
  private final Vertx vertx;
  private final InstantSource clock;
  private @Nullable Dashboard dashboard;

  /// `depot` serves images under `/v2`.
  public DashboardDoor(ControlPlane server, Route depot, Vertx vertx, InstantSource clock) {
    this.server = server;
    this.depot = depot;
    this.vertx = vertx;
    this.clock = clock;
  }

  @Override
  public boolean answer(Exchange exchange, ApiHandler api)
      throws IOException, InterruptedException {
    String path = exchange.path();
    if (path.startsWith(HOME)) {
      dashboard(api).answer(exchange);
      return true;
    }
    if (path.equals("/dashboard")
        || (path.equals("/") && exchange.header("Accept").contains("text/html"))) {
      exchange.addHeader("Location", HOME).send(302);
      return true;
    }
    return false;
  }

  private synchronized Dashboard dashboard(ApiHandler api) {
    if (dashboard == null) {
      dashboard = new Dashboard(server, api, depot, vertx, clock);
    }
    return dashboard;
  }
}
