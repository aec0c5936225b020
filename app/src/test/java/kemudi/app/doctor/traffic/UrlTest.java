package kemudi.app.doctor.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class UrlTest {
  @Test
  void aLoginAndAQueryAreDropped() {
    assertThat(Url.parse("HTTPS://me:secret@Shop.Example/a/b?token=x"))
        .contains(new Url("shop.example", 443, "/a/b"));
    assertThat(Url.parse("db.store:5432")).contains(new Url("db.store", 5432, "/"));
  }

  @Test
  void whatNamesNoHostAndPortIsRefused() {
    assertThat(
            List.of(
                "web",
                "job/x",
                "http://",
                "http://a b",
                "http://web:70000",
                "ftp://web",
                "http://[::1]"))
        .allMatch(text -> Url.parse(text).isEmpty());
  }
}
