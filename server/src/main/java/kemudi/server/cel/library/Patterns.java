package kemudi.server.cel.library;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/// Regular expressions in RE2's syntax, which match in linear time.
public final class Patterns {
  /// RE2J writes out every repetition, so `((a{999}){999}){999}` would fill the memory.
  private static final int MOST_REPEATS = 1000;

  private static final java.util.regex.Pattern REPEAT =
      java.util.regex.Pattern.compile("\\{(?:\\d{1,4},)?(\\d{1,4}),?}");
  private static final Cache<String, Pattern> COMPILED =
      CacheBuilder.newBuilder().maximumSize(512).softValues().build();

  private Patterns() {}

  /// Compiles a pattern, or throws [IllegalArgumentException].
  public static Pattern compile(String text) {
    Pattern pattern = COMPILED.getIfPresent(text);
    if (pattern == null) {
      checkRepeats(text);
      try {
        pattern = Pattern.compile(text);
      } catch (PatternSyntaxException e) {
        throw new IllegalArgumentException(e.getMessage());
      }
      COMPILED.put(text, pattern);
    }
    return pattern;
  }

  public static boolean isFound(String text, String pattern) {
    return compile(pattern).matcher(text).find();
  }

  static void addTo(Functions functions) {
    functions
        .member(
            "find",
            Type.STRING,
            Type.STRING,
            Type.STRING,
            (text, pattern) -> String.join("", findAll(text, pattern, 1)))
        .member(
            "findAll",
            Type.STRING,
            Type.STRING,
            Type.STRING.list(),
            (text, pattern) -> findAll(text, pattern, -1))
        .add(
            "findAll",
            true,
            List.of(Type.STRING, Type.STRING, Type.INT),
            Type.STRING.list(),
            given -> findAll((String) given[0], (String) given[1], (Long) given[2]));
  }

  private static List<String> findAll(String text, String pattern, long most) {
    List<String> found = new ArrayList<>();
    Matcher matcher = compile(pattern).matcher(text);
    while (found.size() != most && matcher.find()) {
      found.add(matcher.group());
    }
    return found;
  }

  /// Refuses, as Go does, repeats that multiply past the limit by being nested.
  private static void checkRepeats(String text) {
    Deque<Integer> outer = new ArrayDeque<>();
    var repeat = REPEAT.matcher(text);
    int most = 1;
    int last = 1;
    boolean isInClass = false;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      int times = 1;
      if (next == '\\') {
        i++;
      } else if (isInClass || next == '[') {
        isInClass = next != ']';
      } else if (next == '(') {
        outer.push(most);
        most = 1;
      } else if (next == ')' && !outer.isEmpty()) {
        times = most;
        most = outer.pop();
      } else if (next == '{' && repeat.region(i, text.length()).lookingAt()) {
        times = last * Math.max(1, Integer.parseInt(repeat.group(1)));
        i = repeat.end() - 1;
      }
      last = times;
      most = Math.max(most, times);
      if (most > MOST_REPEATS || outer.size() > MOST_REPEATS) {
        throw new IllegalArgumentException(
            "error parsing regexp: invalid repeat count or nesting, of which "
                + MOST_REPEATS
                + " is the most");
      }
    }
  }
}
