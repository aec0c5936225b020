package kemudi.server.auth.oidc;

import io.vertx.core.Vertx;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.lifecycle.Timers;
import kemudi.server.auth.token.Tokens;
import kemudi.server.auth.token.Tokens.Refused;
import org.jspecify.annotations.Nullable;

/// Judges ID tokens by the settings as they are at that moment.
public final class Oidc implements Tokens.OtherIssuer {
  private final Supplier<Optional<Terms>> terms;
  private final Vertx vertx;
  private final Timers timers;
  private volatile @Nullable Provider provider;

  public Oidc(Supplier<Optional<Terms>> terms, Vertx vertx, Timers timers) {
    this.terms = terms;
    this.vertx = vertx;
    this.timers = timers;
  }

  @Override
  public Tokens.Bearer verify(String token) {
    Terms now = terms.get().orElseThrow(() -> new Refused("invalid bearer token"));
    Provider known = provider;
    return (known != null && known.terms().equals(now) ? known : providerFor(now)).verify(token);
  }

  private synchronized Provider providerFor(Terms now) {
    Provider known = provider;
    if (known == null || !known.terms().equals(now)) {
      known = new Provider(new Discovery(now, vertx), timers);
      provider = known;
    }
    return known;
  }
}
