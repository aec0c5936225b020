package kemudi.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;

/// How the daemon answers a command: lines of JSON with any progress, then an answer or a
/// [Problem].
final class Replies {
  private final OutputStream out;

  private Replies(OutputStream out) {
    this.out = out;
  }

  /// Does some work, handing it a way to tell of its progress, and writes how it ended.
  static void write(OutputStream out, Function<Consumer<String>, JsonObject> work) {
    Replies replies = new Replies(out);
    try {
      replies.send(
          JsonObject.of(
              "answer", work.apply(step -> replies.send(JsonObject.of("progress", step)))));
    } catch (Problem e) {
      replies.send(
          JsonObject.of("code", e.code()).with("what", e.what()).with("nextStep", e.nextStep()));
    }
  }

  private void send(JsonObject line) {
    try {
      out.write((line + "\n").getBytes(UTF_8));
      out.flush();
    } catch (IOException _) {
      // The command was interrupted; the daemon goes on without it.
    }
  }

  /// The answer, or nothing if the daemon ended first. Throws the problem that it reported.
  static Optional<JsonObject> read(InputStream in, Consumer<String> progress, Duration patience)
      throws TimeoutException {
    // A virtual one would start the JDK's pollers, for which the JVM waits 0.3 s as it exits.
    Executor thread = Thread.ofPlatform().daemon()::start;
    try {
      return CompletableFuture.supplyAsync(() -> read(in, progress), thread)
          .get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new Stopped(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Problem problem ? problem : new IllegalStateException(e);
    }
  }

  private static Optional<JsonObject> read(InputStream in, Consumer<String> progress) {
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
    try {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        JsonObject reply = line.startsWith("{") ? JsonReader.readObject(line) : JsonObject.EMPTY;
        if (reply.has("answer")) {
          return Optional.of(reply.object("answer"));
        } else if (reply.has("code")) {
          throw new Problem(reply.string("code"), reply.string("what"), reply.string("nextStep"));
        } else if (reply.has("progress")) {
          progress.accept(reply.string("progress"));
        }
      }
    } catch (IOException | MalformedException _) {
      // It was killed in mid-sentence.
    }
    return Optional.empty();
  }
}
