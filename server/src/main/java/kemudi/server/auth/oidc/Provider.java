package kemudi.server.auth.oidc;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import kemudi.model.lifecycle.Timers;
import kemudi.server.auth.Remembered;
import kemudi.server.auth.User;
import kemudi.server.auth.token.Tokens;
import kemudi.server.auth.token.Tokens.Refused;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One provider under one set of terms. A signature is verified once for each fetch of its keys.
final class Provider {
  private static final Logger LOG = LoggerFactory.getLogger(Provider.class);

  /// Anyone can show a token with an unknown key, and must not make us flood the provider.
  private static final Duration PAUSE = Duration.ofSeconds(10);

  /// How long a key that the provider has withdrawn may go on counting, while it can be asked.
  private static final Duration STALE = Duration.ofMinutes(10);

  private static final Duration LEEWAY = Duration.ofMinutes(1);
  private static final int REMEMBERED_TOKENS = 256;

  private record Signed(User user, Instant notBefore, Instant expiry) {}

  private final Discovery discovery;
  private final Timers timers;
  private final ReentrantLock fetching = new ReentrantLock();
  private volatile List<WebKey> keys = List.of();
  private volatile String trouble = "";
  private volatile Duration asked;
  private volatile Remembered<String, Signed> signed =
      new Remembered<>(REMEMBERED_TOKENS, this::read);

  Provider(Discovery discovery, Timers timers) {
    this.discovery = discovery;
    this.timers = timers;
    this.asked = timers.elapsed().minus(PAUSE);
  }

  Terms terms() {
    return discovery.terms();
  }

  Tokens.Bearer verify(String token) {
    if (!keys.isEmpty() && !fetching.isLocked()) {
      fetchIfOlderThan(STALE);
    }
    Signed known = signed.get(token);
    Instant now = timers.instant();
    if (!now.isBefore(known.expiry())) {
      throw new Refused("the ID token has expired");
    } else if (now.plus(LEEWAY).isBefore(known.notBefore())) {
      throw new Refused("the ID token is not valid yet");
    }
    return new Tokens.Bearer(known.user(), Tokens.API_AUDIENCES, known.expiry(), List.of());
  }

  private Signed read(String text) {
    IdToken token =
        IdToken.parse(text)
            .filter(parsed -> parsed.claims().string("iss").equals(terms().issuer()))
            .orElseThrow(() -> new Refused("invalid bearer token"));
    if (keys.stream().noneMatch(token::isSignedBy)) {
      fetchIfOlderThan(PAUSE);
      if (keys.stream().noneMatch(token::isSignedBy)) {
        throw new Refused(
            trouble.isEmpty() ? "no key of the provider has signed the ID token" : trouble);
      }
    }
    return new Signed(terms().userOf(token.claims()), token.time("nbf"), token.time("exp"));
  }

  /// While the provider is away, the keys that it last had go on counting.
  private void fetchIfOlderThan(Duration age) {
    if (!isOlderThan(age)) {
      return;
    }
    fetching.lock();
    try {
      if (isOlderThan(age)) {
        fetch();
        asked = timers.elapsed();
      }
    } finally {
      fetching.unlock();
    }
  }

  private boolean isOlderThan(Duration age) {
    return timers.elapsed().minus(asked).compareTo(age) >= 0;
  }

  private void fetch() {
    try {
      keys = discovery.keys();
      signed = new Remembered<>(REMEMBERED_TOKENS, this::read);
      trouble = "";
    } catch (IOException e) {
      String why = "cannot get the keys of " + terms().issuer() + ": " + e.getMessage();
      if (!why.equals(trouble)) {
        LOG.warn("{}; see the settings oidc-issuer and oidc-authorities", why);
      }
      trouble = why;
    }
  }
}
