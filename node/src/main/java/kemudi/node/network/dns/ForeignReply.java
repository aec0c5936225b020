package kemudi.node.network.dns;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Another server's reply, kept as it came.
final class ForeignReply {
  /// Short, so that a change outside reaches pods soon whatever its TTL was.
  private static final int LONGEST_TTL = 30;

  private final ByteBuffer message;
  private final List<Wire.Placed> records;

  private ForeignReply(ByteBuffer message, List<Wire.Placed> records) {
    this.message = message;
    this.records = records;
  }

  /// Reads a message, provided that it is whole and is the reply to this very query.
  static Optional<ForeignReply> read(byte[] bytes, int id, Question asked) {
    ByteBuffer message = ByteBuffer.wrap(bytes);
    try {
      Wire.skip(message, Wire.HEADER);
      String name = Wire.readName(message);
      Wire.skip(message, 4);
      boolean matches =
          Wire.unsigned(message, 0) == id
              && (message.getShort(2) & Wire.REPLY) != 0
              && message.getShort(4) == 1
              && name.equals(asked.name())
              && Wire.unsigned(message, message.position() - 4) == asked.type();
      boolean cut = (message.getShort(2) & Wire.TRUNCATED) != 0;
      return matches
          ? Optional.of(new ForeignReply(message, cut ? List.of() : Wire.records(message)))
          : Optional.empty();
    } catch (Wire.MalformedMessage _) {
      return Optional.empty();
    }
  }

  boolean isTruncated() {
    return (message.getShort(2) & Wire.TRUNCATED) != 0;
  }

  /// Whether it says what the name is, or that there is none, rather than that the server failed.
  boolean isConclusive() {
    return code() == Answer.Code.OK.number || code() == Answer.Code.NO_SUCH_NAME.number;
  }

  private int code() {
    return message.getShort(2) & 0xf;
  }

  /// How long it may be given to others. A denial with no SOA record may not be kept at all.
  Duration lifetime() {
    if (!isConclusive() || message.limit() > Wire.LARGEST_DATAGRAM) {
      return Duration.ZERO;
    }
    return Duration.ofSeconds(timed().mapToInt(this::ttl).min().orElse(0));
  }

  /// A copy whose TTLs have run down by `age`.
  ByteBuffer aged(Duration age) {
    ByteBuffer copy = ByteBuffer.allocate(message.limit()).put(0, message, 0, message.limit());
    timed()
        .forEach(
            record ->
                copy.putInt(record.ttlOffset(), (int) Math.max(0, ttl(record) - age.toSeconds())));
    return copy;
  }

  /// The addresses that it leads to, as those of the name that was asked, to follow an alias of
  /// ours.
  List<DnsRecord> addresses(Question asked) {
    return records.stream()
        .limit(Wire.unsigned(message, 6))
        .filter(record -> record.type() == asked.type())
        .map(
            record ->
                new DnsRecord(
                    asked.name(),
                    asked.type(),
                    message.slice(record.dataOffset(), record.length())))
        .toList();
  }

  private Stream<Wire.Placed> timed() {
    return records.stream().filter(record -> record.type() != DnsRecord.OPT);
  }

  private int ttl(Wire.Placed record) {
    int ttl = Math.clamp(message.getInt(record.ttlOffset()), 0, LONGEST_TTL);
    // An SOA record ends with how long a denial may be kept.
    return record.type() == DnsRecord.SOA && record.length() >= 4
        ? Math.clamp(message.getInt(record.dataOffset() + record.length() - 4), 0, ttl)
        : ttl;
  }
}
