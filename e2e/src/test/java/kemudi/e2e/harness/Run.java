package kemudi.e2e.harness;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import kemudi.model.host.Program;

/// A command that has ended.
public record Run(List<String> command, int exitCode, String out, String err) {
  static Run of(List<String> command, String input, Duration timeout) {
    Program.Result result = Program.of(command).withInput(input).withTimeout(timeout).run();
    return new Run(command, result.exitCode(), result.output(), result.errors());
  }

  static Run of(List<String> prefix, String input, String... words) {
    return of(
        Stream.concat(prefix.stream(), Stream.of(words)).toList(), input, Duration.ofMinutes(3));
  }

  public boolean succeeded() {
    return exitCode == 0;
  }

  /// Its standard output, stripped. Fails the test if the command failed.
  public String output() {
    if (!succeeded()) {
      throw new AssertionError(this);
    }
    return out.strip();
  }

  /// Its standard error, stripped. Fails the test if the command succeeded.
  public String error() {
    if (succeeded()) {
      throw new AssertionError("expected a failure: " + this);
    }
    return err.strip();
  }

  @Override
  public String toString() {
    return "`" + String.join(" ", command) + "` ended with " + exitCode + "\n" + out + err;
  }
}
