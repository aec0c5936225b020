package kemudi.server.kinds.templates;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import kemudi.model.Fuzz;
import org.junit.jupiter.api.Test;

class ExpressionsFuzzTest {
  @Test
  void anExpressionGivesAValueOrIsRefused() {
    Random random = new Random(1);
    Fuzz.refusedBy(IllegalArgumentException.class)
        .texts(
            text -> assertThat(Expressions.generate(text, random)).hasSizeLessThan(64 << 10),
            "user[a-zA-Z0-9]{12}",
            "[\\w]{8}-[\\d\\a]{2}");
  }
}
