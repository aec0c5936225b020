package kemudi.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import kemudi.model.Fuzz;
import kemudi.model.api.authentication.TokenRequest;
import kemudi.model.api.authentication.TokenReview;
import kemudi.model.api.authentication.TokenReviewStatus;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.server.http.MediaType;
import kemudi.server.kinds.batch.CronSchedule;
import kemudi.server.kinds.batch.IndexList;
import kemudi.server.structural.JsonPath;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// What callers of the API can have parsed. No damage may cause a 500.
class ParsersFuzzTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();

  private final Client admin = SERVER.client();

  @Test
  void aDamagedTokenIsNobody() {
    ServiceAccount account = SERVER.create(ServiceAccount.TYPE, "metadata: {name: app}");
    String token =
        new TokenRequest(
                admin.create(ServiceAccount.TYPE, account.key(), "token", TokenRequest.EMPTY))
            .status()
            .token();
    String signed = token.substring(0, token.lastIndexOf('.') + 1);
    Fuzz.refusedBy(ApiException.class)
        .tries(300)
        .texts(
            text -> {
              TokenReviewStatus review =
                  admin.create(TokenReview.EMPTY.editSpec(spec -> spec.withToken(text))).status();
              assertThat(review.authenticated()).as(text).isEqualTo(text.equals(token));
              assertThat(review.error()).doesNotContain(signed);
            },
            token);
  }

  @Test
  void aDamagedContinueTokenIsNoErrorOfTheServer() {
    String list = "/api/v1/namespaces?limit=1&continue=";
    String token = SERVER.call("GET", list, null).json().object("metadata").string("continue");
    Fuzz.refusedBy()
        .tries(200)
        .bytes(
            bytes -> {
              TestServer.Answer answer =
                  SERVER.call(
                      "GET",
                      list + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes),
                      null);
              assertThat(answer.code()).as(new String(bytes, UTF_8)).isIn(200, 400, 410, 504);
            },
            Base64.getUrlDecoder().decode(token));
  }

  @Test
  void aScheduleIsReadOrRefused() {
    Fuzz.refusedBy(IllegalArgumentException.class)
        .tries(1500)
        .texts(
            text ->
                CronSchedule.parse(text)
                    .next(Instant.EPOCH, ZoneOffset.UTC)
                    .ifPresent(next -> assertThat(next).isAfter(Instant.EPOCH)),
            "*/5 1-3,7 ? JAN-MAR mon",
            "@every 1h30.5m");
  }

  @Test
  void indexesAreReadOrRefused() {
    Fuzz.refusedBy(IllegalArgumentException.class)
        .texts(
            text ->
                assertThat(IndexList.parse(text, 100).intervals())
                    .allMatch(each -> each.first() <= each.last() && each.last() < 100),
            "1,3-5,70");
  }

  @Test
  void aJsonPathIsReadOrNot() {
    Fuzz.refusedBy()
        .texts(
            JsonPath::parse,
            ".status.conditions[?(@.type==\"Ready\")].status",
            ".a[1:3]['b.c'][*]..d[-1]");
  }

  @Test
  void anyMediaTypeIsRead() {
    Fuzz.refusedBy()
        .texts(MediaType::parse, "application/json;as=Table;v=v1;g=\"meta.k8s.io\";q=0.9");
  }
}
