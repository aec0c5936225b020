package kemudi.server.store;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// A call whose answer must be newer than the question. Those who ask while one call is under way
/// share the next.
final class SharedCall {
  private final LongSupplier call;
  private @Nullable CompletableFuture<Long> next;
  private boolean calling;

  SharedCall(LongSupplier call) {
    this.call = call;
  }

  long get() throws InterruptedException {
    try {
      return ask().get();
    } catch (ExecutionException e) {
      throw (RuntimeException) requireNonNull(e.getCause());
    }
  }

  private synchronized CompletableFuture<Long> ask() {
    if (next == null) {
      next = new CompletableFuture<>();
    }
    if (!calling) {
      calling = true;
      // A thread of its own, so that the interruption of one who asks does not fail the rest.
      Thread.startVirtualThread(this::answerAll);
    }
    return next;
  }

  private void answerAll() {
    for (CompletableFuture<Long> answer = take(); answer != null; answer = take()) {
      try {
        answer.complete(call.getAsLong());
      } catch (RuntimeException e) {
        answer.completeExceptionally(e);
      }
    }
  }

  private synchronized @Nullable CompletableFuture<Long> take() {
    CompletableFuture<Long> taken = next;
    next = null;
    calling = taken != null;
    return taken;
  }
}
