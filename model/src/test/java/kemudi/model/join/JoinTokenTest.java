package kemudi.model.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import kemudi.model.lifecycle.Problem;
import org.junit.jupiter.api.Test;

class JoinTokenTest {
  private static final JoinToken TOKEN =
      new JoinToken(
          List.of("192.0.2.1", "k8s.test"),
          46443,
          "ab".repeat(32),
          "cd".repeat(16),
          Instant.ofEpochMilli(1_800_000_000_123L));

  @Test
  void isOneWordThatSurvivesWrappingAndKeepsItsSecretOutOfLogs() {
    String word = TOKEN.text();
    assertThat(word).matches("[\\w-]+");
    assertThat(JoinToken.parse(word.substring(0, 40) + "\r\n " + word.substring(40) + "\n"))
        .isEqualTo(TOKEN);
    assertThat(TOKEN.toString()).doesNotContain(TOKEN.secret());
  }

  @Test
  void everyCutAndEveryChangedLetterIsNoticed() {
    String word = TOKEN.text();
    for (int i = 0; i < word.length(); i++) {
      String start = word.substring(0, i);
      for (String bad :
          List.of(start, start + (word.charAt(i) == 'A' ? 'B' : 'A') + word.substring(i + 1))) {
        assertThatThrownBy(() -> JoinToken.parse(bad))
            .isInstanceOfSatisfying(
                Problem.class, problem -> assertThat(problem.code()).isEqualTo("token-mangled"));
      }
    }
  }
}
