package kemudi.node.ingress.haproxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.lifecycle.Timers;

/// Talks to HAProxy's master process, and through it to the workers.
record MasterSocket(Path path, Timers timers) {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Pattern MASTER =
      Pattern.compile("(?m)^\\d+\\s+master\\s+(\\d+)\\s+\\[failed: (\\d+)]");
  private static final Pattern WORKER = Pattern.compile("(?m)^\\d+\\s+worker\\s");

  /// Of commands on one line, which must fit in HAProxy's buffer.
  private static final int LONGEST_LINE = 8000;

  record State(int reloads, boolean lastReloadFailed) {}

  /// Nothing while the master is loading.
  Optional<State> state() {
    try {
      String listing = send("show proc");
      Matcher master = MASTER.matcher(listing);
      return master.find() && WORKER.matcher(listing).find()
          ? Optional.of(new State(Integer.parseInt(master.group(1)), !master.group(2).equals("0")))
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /// Runs commands in the newest worker, and returns all that it says.
  String tell(List<String> commands) throws IOException {
    StringBuilder replies = new StringBuilder();
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < commands.size(); i++) {
      line.append(line.isEmpty() ? "" : ";").append("@1 ").append(commands.get(i));
      if (line.length() > LONGEST_LINE || i == commands.size() - 1) {
        replies.append(send(line.toString()));
        line.setLength(0);
      }
    }
    return replies.toString();
  }

  String send(String line) throws IOException {
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
      Timers.Timer watchdog = timers.after(PATIENCE, () -> abandon(channel));
      try {
        Channels.newOutputStream(channel).write((line + "\n").getBytes(UTF_8));
        channel.shutdownOutput();
        return new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
      } finally {
        watchdog.cancel();
      }
    }
  }

  private static void abandon(SocketChannel channel) {
    try {
      channel.close();
    } catch (IOException _) {
      // The reader hears of it either way.
    }
  }
}
