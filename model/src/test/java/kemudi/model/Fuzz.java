package kemudi.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import kemudi.model.json.Json;

/// Feeds a parser good samples, and then damaged copies of them. Noise alone would seldom get past
/// its first check. `-Dkemudi.seed=N` damages them in other ways.
public final class Fuzz {
  /// What parsers trip on.
  private static final List<String> SPLINTERS =
      List.of(
          "",
          "0",
          "-1",
          "2147483647",
          "2147483648",
          "9223372036854775808",
          "1e999",
          "\0",
          "\u00ff",
          "\n",
          " ",
          "%",
          "\\",
          "\"",
          "'",
          "/",
          "..",
          ".",
          ":",
          "@",
          ",",
          "=",
          "-",
          "*",
          "$",
          "[",
          "]",
          "{",
          "}",
          "(",
          ")",
          "null",
          "{}",
          "[]");

  /// Reads one input, and may assert things of the result.
  @FunctionalInterface
  public interface Parser<T> {
    void read(T input) throws Exception;
  }

  private final Random random = new Random(Long.getLong("kemudi.seed", 1));
  private final List<Class<?>> refusals;
  private int tries = 3000;

  private Fuzz(List<Class<?>> refusals) {
    this.refusals = refusals;
  }

  /// Takes the exceptions with which the parser may refuse. A subclass does not count: a
  /// `NumberFormatException` is an accident, and tells a user nothing.
  public static Fuzz refusedBy(Class<?>... refusals) {
    return new Fuzz(List.of(refusals));
  }

  public Fuzz tries(int count) {
    tries = count;
    return this;
  }

  public void texts(Parser<String> parser, String... samples) {
    for (String sample : samples) {
      assertThatCode(() -> parser.read(sample)).as(sample).doesNotThrowAnyException();
    }
    for (int i = 0; i < tries; i++) {
      String input = damaged(samples[i % samples.length]);
      try {
        parser.read(input);
      } catch (Exception | StackOverflowError e) {
        if (!refusals.contains(e.getClass())) {
          throw new AssertionError("neither read nor refused: " + shown(input), e);
        }
      }
    }
  }

  public void bytes(Parser<byte[]> parser, byte[]... samples) {
    texts(
        text -> parser.read(text.getBytes(ISO_8859_1)),
        Stream.of(samples).map(sample -> new String(sample, ISO_8859_1)).toArray(String[]::new));
  }

  private String damaged(String sample) {
    StringBuilder text = new StringBuilder(sample);
    for (int blows = 1 + random.nextInt(3); blows > 0; blows--) {
      int from = random.nextInt(text.length() + 1);
      int to = Math.min(text.length(), from + random.nextInt(8));
      switch (random.nextInt(10)) {
        case 0 -> text.setLength(from);
        case 1 -> text.insert(from, text.substring(from, to).repeat(1 + random.nextInt(3)));
        case 2 ->
            text.insert(from, text.substring(from, to).repeat(random.nextInt(8) == 0 ? 5000 : 20));
        case 3, 4, 5 -> text.replace(from, from + 1, Character.toString(random.nextInt(256)));
        default -> text.replace(from, to, SPLINTERS.get(random.nextInt(SPLINTERS.size())));
      }
    }
    return text.toString();
  }

  private static String shown(String input) {
    return Json.of(input.substring(0, Math.min(300, input.length())))
        + " ("
        + input.length()
        + " long)";
  }
}
