package kemudi.node.streams;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import kemudi.model.client.ApiException;

/// Which of a process's streams a caller wants.
record Wanted(boolean stdin, boolean stdout, boolean stderr, boolean tty) {
  Wanted {
    stderr = stderr && !tty; // a terminal has one output
  }

  /// Reads the parameters that the kubelet's API has for this.
  static Wanted of(Map<String, List<String>> parameters) {
    Predicate<String> on = name -> parameters.getOrDefault(name, List.of()).contains("1");
    Wanted wanted =
        new Wanted(on.test("input"), on.test("output"), on.test("error"), on.test("tty"));
    if (!wanted.stdin && !wanted.stdout && !wanted.stderr) {
      throw ApiException.badRequest("you must specify at least 1 of stdin, stdout, stderr");
    }
    return wanted;
  }

  Wanted withTty(boolean terminal) {
    return new Wanted(stdin, stdout, stderr, terminal);
  }

  boolean has(Channel channel) {
    return switch (channel) {
      case STDIN -> stdin;
      case STDOUT -> stdout;
      case STDERR -> stderr;
      case RESULT -> true;
      case RESIZE -> tty;
    };
  }
}
