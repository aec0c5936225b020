package kemudi.node.network.dns;

import static java.util.Objects.requireNonNullElse;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import kemudi.model.lifecycle.Threads;
import kemudi.model.lifecycle.Timers;

/// Asks other servers, and remembers their replies.
///
/// Equal questions share one exchange. That also ends any loop: if a server hands our query back to
/// us, it waits for the exchange that caused it instead of starting another.
final class Forwarder implements AutoCloseable {
  private static final int REMEMBERED = 4096;
  private static final int MOST_WAITING = 1024;

  /// Short enough to try two servers within the five seconds that clients wait.
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /// A reply and how long ago it came.
  record Found(ForeignReply reply, Duration age) {}

  private record Kept(ForeignReply reply, Duration since, Duration lifetime) {}

  private final Function<String, List<InetSocketAddress>> upstreams;
  private final Timers timers;
  private final Threads threads = new Threads("dns forwarder");
  private final SecureRandom random = new SecureRandom();
  private final Semaphore waiting = new Semaphore(MOST_WAITING);
  private final LinkedHashMap<Question, Kept> cache = new LinkedHashMap<>();
  private final Map<Question, CompletableFuture<Optional<Found>>> exchanges =
      new ConcurrentHashMap<>();
  private final Set<InetSocketAddress> silent = ConcurrentHashMap.newKeySet();

  Forwarder(Function<String, List<InetSocketAddress>> upstreams, Timers timers) {
    this.upstreams = upstreams;
    this.timers = timers;
  }

  /// Returns at once. The result is empty if no server replied, or too many clients wait already.
  CompletableFuture<Optional<Found>> ask(Question question) {
    Optional<Found> kept = recall(question);
    if (kept.isPresent() || !waiting.tryAcquire()) {
      return CompletableFuture.completedFuture(kept);
    }
    CompletableFuture<Optional<Found>> fresh = new CompletableFuture<>();
    CompletableFuture<Optional<Found>> running = exchanges.putIfAbsent(question, fresh);
    if (running == null) {
      threads.start(
          () -> {
            Optional<ForeignReply> reply = Optional.empty();
            try {
              reply = exchange(question);
              reply.ifPresent(found -> remember(question, found));
            } finally {
              exchanges.remove(question);
              fresh.complete(reply.map(found -> new Found(found, Duration.ZERO)));
            }
          });
    }
    return requireNonNullElse(running, fresh).whenComplete((_, _) -> waiting.release());
  }

  synchronized void forget() {
    cache.clear();
  }

  private synchronized Optional<Found> recall(Question question) {
    Kept kept = cache.get(question);
    if (kept == null) {
      return Optional.empty();
    }
    Duration age = timers.elapsed().minus(kept.since());
    return age.compareTo(kept.lifetime()) < 0
        ? Optional.of(new Found(kept.reply(), age))
        : Optional.empty();
  }

  private synchronized void remember(Question question, ForeignReply reply) {
    if (reply.lifetime().isPositive()) {
      cache.putLast(question, new Kept(reply, timers.elapsed(), reply.lifetime()));
      if (cache.size() > REMEMBERED) {
        cache.pollFirstEntry();
      }
    }
  }

  private Optional<ForeignReply> exchange(Question question) {
    Set<InetSocketAddress> doubted = Set.copyOf(silent);
    Optional<ForeignReply> last = Optional.empty();
    for (InetSocketAddress server :
        upstreams.apply(question.name()).stream()
            .sorted(Comparator.comparing(doubted::contains))
            .toList()) {
      try {
        int id = random.nextInt(1 << 16);
        ForeignReply reply = overUdp(server, id, question);
        last = Optional.of(reply.isTruncated() ? overTcp(server, id, question) : reply);
        silent.remove(server);
        if (last.get().isConclusive()) {
          break;
        }
      } catch (IOException _) {
        silent.add(server);
      }
    }
    return last;
  }

  /// A socket for each query gives each a port that a forger would have to guess.
  private static ForeignReply overUdp(InetSocketAddress server, int id, Question question)
      throws IOException {
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(server);
      byte[] query = question.encode(id);
      socket.send(new DatagramPacket(query, query.length));
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      byte[] buffer = new byte[4096];
      for (long left = PATIENCE.toMillis();
          left > 0;
          left = Duration.ofNanos(deadline - System.nanoTime()).toMillis()) {
        DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
        socket.setSoTimeout((int) left);
        socket.receive(packet);
        Optional<ForeignReply> reply =
            ForeignReply.read(Arrays.copyOf(buffer, packet.getLength()), id, question);
        if (reply.isPresent()) {
          return reply.get();
        }
      }
      throw new IOException(server + " sent only replies to other queries");
    }
  }

  private static ForeignReply overTcp(InetSocketAddress server, int id, Question question)
      throws IOException {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(server, (int) PATIENCE.toMillis());
      socket.setSoTimeout((int) PATIENCE.toMillis());
      Frames.write(socket.getOutputStream(), ByteBuffer.wrap(question.encode(id)));
      return ForeignReply.read(
              Frames.read(new DataInputStream(socket.getInputStream())), id, question)
          .orElseThrow(() -> new IOException(server + " sent the reply to another query"));
    }
  }

  @Override
  public void close() {
    threads.close();
  }
}
