package kemudi.model.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import org.jspecify.annotations.Nullable;

/// One run of another program. Its words go to it as they are, with no shell in between.
public record Program(List<String> words, String input, Duration timeout) {
  /// Where system programs are, even if the caller's PATH does not say.
  private static final String SYSTEM_PATH =
      "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  /// How a program ended, and what it printed.
  public record Result(int exitCode, String output, String errors) {
    public boolean succeeded() {
      return exitCode == 0;
    }
  }

  public static Program of(String... words) {
    return of(List.of(words));
  }

  public static Program of(List<String> words) {
    return new Program(List.copyOf(words), "", Duration.ofSeconds(30));
  }

  /// Where a program is installed, if it is.
  public static Optional<Path> find(String name) {
    if (name.contains("/")) {
      return Optional.of(Path.of(name)).filter(Files::isExecutable);
    }
    String folders =
        requireNonNullElse(System.getenv("PATH"), "") + File.pathSeparator + SYSTEM_PATH;
    return Arrays.stream(folders.split(File.pathSeparator))
        .filter(folder -> folder.startsWith("/"))
        .map(folder -> Path.of(folder, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  public Program withInput(String text) {
    return new Program(words, text, timeout);
  }

  public Program withTimeout(Duration limit) {
    return new Program(words, input, limit);
  }

  /// Runs it and returns its standard output, or throws a [Problem] that quotes its complaint.
  public String output() {
    Result result = run();
    if (!result.succeeded()) {
      throw failure(
          "failed: " + (result.errors().isBlank() ? result.output() : result.errors()).strip(),
          null);
    }
    return result.output();
  }

  /// Runs it, whatever its exit code. Throws a [Problem] if it is missing or takes too long.
  public Result run() {
    Process process = start();
    try {
      CompletableFuture<String> output = drain(process.getInputStream());
      CompletableFuture<String> errors = drain(process.getErrorStream());
      Thread.ofVirtual().start(() -> feed(process));
      if (!process.waitFor(timeout)) {
        throw failure("did not end within " + timeout.toSeconds() + " s", null);
      }
      long patience = timeout.toMillis(); // a child that it left behind may hold the pipes
      return new Result(
          process.exitValue(),
          output.get(patience, TimeUnit.MILLISECONDS),
          errors.get(patience, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      throw new Stopped(e);
    } catch (ExecutionException | TimeoutException e) {
      throw failure("left its output unreadable", e);
    } finally {
      process.destroyForcibly();
    }
  }

  private Process start() {
    String name = words.getFirst();
    Path file =
        find(name)
            .orElseThrow(
                () ->
                    new Problem(
                        "program-missing",
                        "The program " + name + " is not installed",
                        "Install it and try again."));
    List<String> command = new ArrayList<>(words);
    command.set(0, file.toString());
    try {
      return new ProcessBuilder(command).start();
    } catch (IOException e) {
      throw failure("could not be started: " + e.getMessage(), e);
    }
  }

  private void feed(Process process) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException _) {
      // It ended without reading; its exit code says why.
    }
  }

  private static CompletableFuture<String> drain(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        Thread::startVirtualThread);
  }

  private Problem failure(String what, @Nullable Throwable cause) {
    return new Problem(
        "program-failed",
        "`" + String.join(" ", words) + "` " + what,
        "Run it by hand to see more.",
        cause);
  }
}
