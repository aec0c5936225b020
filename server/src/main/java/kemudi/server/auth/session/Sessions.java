package kemudi.server.auth.session;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.ApiException;
import kemudi.model.client.Query;
import kemudi.model.json.JsonReader;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.server.auth.Caller;
import kemudi.server.auth.User;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.auth.ledger.Records;

/// Begins, judges and ends sessions. One that a token began is never worth more than that token,
/// which is judged again for each request.
public final class Sessions {
  /// The sort of a session's record.
  public static final String SESSION = "session";

  public static final Duration CODE_LIFE = Duration.ofMinutes(5);
  public static final Duration LIFE = Duration.ofHours(12);

  /// One more ends that user's oldest.
  public static final int MOST_PER_USER = 16;

  /// Past this a token begins none. A code still does, so root cannot be locked out.
  public static final int MOST = 512;

  private static final String CODE = "code";
  private static final String CREDENTIAL = "credential";
  private static final String TOKEN = "sealedToken";

  /// Selects the records of sessions and of codes.
  public static final Query ALL = Records.all(SESSION, CODE);

  private final Records records;
  private final Function<String, Caller> holders;
  private final InstantSource clock;
  private final SecureRandom random = new SecureRandom();

  /// `holders` tells whose a token is, or throws a 401.
  public Sessions(Records records, Function<String, Caller> holders, InstantSource clock) {
    this.records = records;
    this.holders = holders;
    this.clock = clock;
  }

  /// A code that begins one session as this user, with the id under which it is listed.
  public record Invitation(String code, String id) {}

  public synchronized Invitation invite(User user) {
    makeRoomFor(user);
    String code = SessionKey.word(random);
    ConfigMap record =
        record(CODE, SessionKey.idOf(code), user, "an unused link", now().plus(CODE_LIFE));
    records.client().create(record);
    return new Invitation(code, read(record).id());
  }

  /// Spends a code. Of several callers with the same one, only one deletes its record.
  public synchronized SessionKey redeem(String code, IpAddress from) {
    ObjectKey key = Records.key(CODE, SessionKey.idOf(code));
    Optional<Credential> invited = current(key).map(Sessions::read);
    if (invited.isEmpty() || !delete(key)) {
      throw refusal(
          "This link has been used or has expired. Get another with `sudo kemudi dashboard`.");
    }
    User user = userOf(invited.get());
    makeRoomFor(user);
    SessionKey made = SessionKey.fresh(random);
    records.client().create(record(SESSION, made.id(), user, "from " + from, now().plus(LIFE)));
    return made;
  }

  public SessionKey beginWith(String token, IpAddress from) {
    Caller holder;
    try {
      holder = holders.apply(token);
    } catch (ApiException e) {
      throw e.code() == 401
          ? refusal(
              "The cluster does not accept this token. It may have expired or been cut short.")
          : e;
    }
    Instant expiry = Collections.min(List.of(now().plus(LIFE), holder.expiry()));
    SessionKey made = SessionKey.fresh(random);
    synchronized (this) {
      if (makeRoomFor(holder.user()) >= MOST) {
        throw ApiException.of(
            429,
            "TooManyRequests",
            "The dashboard has "
                + MOST
                + " sessions, which is the limit. End some with `sudo kemudi credentials revoke`.");
      }
      records
          .client()
          .create(
              record(SESSION, made.id(), holder.user(), "by a token, from " + from, expiry)
                  .putInData(TOKEN, made.seal(token)));
    }
    return made;
  }

  /// Whether this key is that of a session, which may have expired.
  public boolean knows(SessionKey key) {
    return records.exists(Records.key(SESSION, key.id()));
  }

  /// Throws a 401 unless the session is good now.
  public Caller holderOf(SessionKey key) {
    ConfigMap record = current(Records.key(SESSION, key.id())).orElseThrow(Sessions::ended);
    Credential session = read(record);
    Instant expiry = session.expires().orElseThrow();
    Runnable recheck = () -> holderOf(key);
    String sealed = record.data().get(TOKEN);
    if (sealed == null) {
      return new Caller(userOf(session), expiry, List.of(), recheck);
    }
    Caller holder = holders.apply(key.unseal(sealed));
    Instant sooner = holder.expiry().isBefore(expiry) ? holder.expiry() : expiry;
    return new Caller(holder.user(), sooner, holder.ties(), recheck);
  }

  /// As `kemudi credentials` lists the session.
  public static String idOf(SessionKey key) {
    return listedId(SESSION, key.id());
  }

  public void end(SessionKey key) {
    delete(Records.key(SESSION, key.id()));
  }

  /// The refusal of a request that proves no session.
  public static ApiException ended() {
    return refusal("You are not signed in, or your session has ended. Sign in again.");
  }

  /// What one of [#ALL] stands for. Deleting the record ends that.
  public static Optional<Credential> describe(ConfigMap record) {
    return Optional.of(record).filter(Records::isGuarded).map(Sessions::read);
  }

  /// Clears away what has expired and the user's oldest, and returns how many records remain.
  private int makeRoomFor(User user) {
    record Kept(ObjectKey key, Credential credential) {}
    List<Kept> newestFirst =
        records.client().list(ConfigMap.TYPE, ALL).items().stream()
            .filter(Records::isGuarded)
            .map(record -> new Kept(record.key(), read(record)))
            .sorted(Comparator.comparing((Kept kept) -> kept.credential().issued()).reversed())
            .toList();
    int own = 0;
    int remaining = 0;
    for (Kept kept : newestFirst) {
      Credential each = kept.credential();
      if (each.hasExpired(now()) || (each.user().equals(user.name()) && ++own >= MOST_PER_USER)) {
        delete(kept.key());
      } else {
        remaining++;
      }
    }
    return remaining;
  }

  private ConfigMap record(String sort, String id, User user, String note, Instant expiry) {
    Credential credential =
        new Credential(
            listedId(sort, id),
            Credential.Kind.DASHBOARD,
            user.name(),
            user.groups(),
            note,
            now(),
            Optional.of(expiry),
            false);
    return Records.blank(sort, id).putInData(CREDENTIAL, credential.json().toString());
  }

  private static String listedId(String sort, String id) {
    return sort + "-" + id.substring(0, 16);
  }

  private Optional<ConfigMap> current(ObjectKey key) {
    return records
        .client()
        .find(ConfigMap.TYPE, key)
        .filter(record -> !read(record).hasExpired(now()));
  }

  private boolean delete(ObjectKey key) {
    return records.client().delete(ConfigMap.TYPE, key, DeleteOptions.EMPTY);
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS);
  }

  private static Credential read(ConfigMap record) {
    return Credential.of(JsonReader.readObject(record.data().getOrDefault(CREDENTIAL, "")));
  }

  private static User userOf(Credential credential) {
    return new User(credential.user(), "", credential.groups(), Map.of());
  }

  private static ApiException refusal(String message) {
    return ApiException.of(401, "Unauthorized", message);
  }
}
