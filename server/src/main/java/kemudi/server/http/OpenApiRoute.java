package kemudi.server.http;

import kemudi.model.http.Exchange;
import kemudi.server.auth.User;
import kemudi.server.openapi.OpenApi;

/// Answers everything under `/openapi`.
public final class OpenApiRoute implements Route {
  private final OpenApi documents;

  public OpenApiRoute(OpenApi documents) {
    this.documents = documents;
  }

  @Override
  public boolean answer(Exchange exchange, Target target, User user) {
    boolean ours = target.path().startsWith("/openapi/");
    if (ours) {
      documents.serve(exchange);
    }
    return ours;
  }
}
