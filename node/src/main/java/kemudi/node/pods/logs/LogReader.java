package kemudi.node.pods.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/// Copies a log out as its container wrote it. In the file each line reads `TIME STREAM TAG TEXT`,
/// where the tag `P` marks a piece of a longer line.
public final class LogReader {
  private static final int BLOCK = 32 << 10;
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS'Z '", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final Path file;
  private final LogQuery query;
  private final OutputStream out;
  private final ByteBuffer block = ByteBuffer.allocate(BLOCK);
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private long allowance;
  private boolean atLineStart = true;

  public LogReader(Path file, LogQuery query, OutputStream out) {
    this.file = file;
    this.query = query;
    this.out = out;
    this.allowance = query.limitBytes();
  }

  /// Copies what is there. If the query follows, it goes on for as long as `more` may come.
  public void copy(BooleanSupplier more) throws IOException, InterruptedException {
    boolean first = true;
    for (Optional<Object> identity = identity(); identity.isPresent(); identity = identity()) {
      try (FileChannel channel = FileChannel.open(file)) {
        if (first && query.tailLines().isPresent()) {
          channel.position(startOfTail(channel, query.tailLines().getAsLong()));
        }
        first = false;
        if (!copyUntilRotated(channel, identity, more)) {
          return;
        }
      }
    }
  }

  private boolean copyUntilRotated(
      FileChannel channel, Optional<Object> identity, BooleanSupplier more)
      throws IOException, InterruptedException {
    while (true) {
      // Both are asked before reading, so that the last lines cannot slip in between.
      boolean goesOn = query.follow() && more.getAsBoolean();
      boolean rotated =
          query.follow()
              && identity().filter(now -> !now.equals(identity.orElseThrow())).isPresent();
      drain(channel);
      out.flush();
      if (allowance == 0 || rotated || !goesOn) {
        return rotated && allowance > 0;
      }
      Thread.sleep(PAUSE);
    }
  }

  private Optional<Object> identity() throws IOException {
    try {
      return Optional.ofNullable(Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  private long startOfTail(FileChannel channel, long lines) throws IOException {
    long seen = 0;
    for (long end = channel.size(); end > 0; end -= BLOCK) {
      long start = Math.max(0, end - BLOCK);
      int count = channel.read(block.clear().limit((int) (end - start)), start);
      for (int at = count - 1; at >= 0; at--) {
        if (block.get(at) == '\n' && seen++ == lines) {
          return start + at + 1;
        }
      }
    }
    return 0;
  }

  private void drain(FileChannel channel) throws IOException {
    while (allowance > 0 && channel.read(block.clear()) > 0) {
      int start = 0;
      for (int at = 0; at < block.position(); at++) {
        if (block.get(at) == '\n') {
          line.write(block.array(), start, at + 1 - start);
          emit(line.toByteArray());
          line.reset();
          start = at + 1;
        }
      }
      line.write(block.array(), start, block.position() - start);
    }
  }

  private void emit(byte[] entry) throws IOException {
    int afterTime = after(entry, 0);
    int afterStream = after(entry, afterTime);
    int text = after(entry, afterStream);
    if (text >= entry.length) {
      return; // torn by a crash
    }
    if (query.timestamps() || query.since().isPresent()) {
      Optional<Instant> time = time(new String(entry, 0, afterTime - 1, UTF_8));
      if (time.isEmpty() || query.since().filter(time.get()::isBefore).isPresent()) {
        return;
      }
      if (query.timestamps() && atLineStart) {
        byte[] stamp = STAMP.format(time.get()).getBytes(UTF_8);
        write(stamp, 0, stamp.length);
      }
    }
    atLineStart = entry[afterStream] != 'P';
    write(entry, text, entry.length - text - (atLineStart ? 0 : 1));
  }

  private static int after(byte[] entry, int start) {
    int at = start;
    while (at < entry.length && entry[at] != ' ') {
      at++;
    }
    return at + 1;
  }

  private static Optional<Instant> time(String text) {
    try {
      return Optional.of(Instant.parse(text));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  private void write(byte[] bytes, int offset, int length) throws IOException {
    int allowed = (int) Math.min(length, allowance);
    out.write(bytes, offset, allowed);
    allowance -= allowed;
  }
}
