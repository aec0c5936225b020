package kemudi.node.network.dns;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/// One query as a client sent it, and the replies that it can be given.
///
/// @param head its header and question as they came: some clients check the case of each letter
/// @param limit the size of the largest reply that it takes
/// @param objection why it cannot be answered, or `OK`
record DnsQuery(ByteBuffer head, Question question, int limit, Answer.Code objection) {
  private static final int PLAIN_DATAGRAM = 512;
  private static final int TRANSFER = 252;
  private static final int INCREMENTAL_TRANSFER = 251;
  private static final short POINTER_TO_QUESTION = (short) (0xc000 | Wire.HEADER);

  /// Reads a message. What is no query at all gets no reply, or two servers could answer each other
  /// for ever.
  static Optional<DnsQuery> read(ByteBuffer message, boolean stream) {
    if (message.limit() < Wire.HEADER || (message.getShort(2) & Wire.REPLY) != 0) {
      return Optional.empty();
    }
    try {
      if ((message.getShort(2) & Wire.OPCODE) != 0) {
        return Optional.of(unusable(message, Answer.Code.NOT_IMPLEMENTED));
      }
      return Optional.of(
          message.getShort(4) == 1
              ? parse(message, stream)
              : unusable(message, Answer.Code.MALFORMED));
    } catch (Wire.MalformedMessage _) {
      return Optional.of(unusable(message, Answer.Code.MALFORMED));
    }
  }

  private static DnsQuery parse(ByteBuffer message, boolean stream) {
    String name = Wire.readName(message.position(Wire.HEADER));
    Wire.skip(message, 4);
    int end = message.position();
    int type = Wire.unsigned(message, end - 4);
    boolean served =
        Wire.unsigned(message, end - 2) == Wire.INTERNET
            && type != TRANSFER
            && type != INCREMENTAL_TRANSFER;
    Answer.Code objection = served ? Answer.Code.OK : Answer.Code.REFUSED;
    int limit = PLAIN_DATAGRAM;
    boolean extended = false;
    boolean signed = false;
    for (Wire.Placed record : Wire.records(message)) {
      if (record.type() == DnsRecord.OPT) {
        extended = true;
        limit =
            Math.clamp(
                Wire.unsigned(message, record.offset() + 2), PLAIN_DATAGRAM, Wire.LARGEST_DATAGRAM);
        signed = (message.getInt(record.ttlOffset()) & Question.DNSSEC_OK) != 0;
        objection = message.get(record.ttlOffset() + 1) == 0 ? objection : Answer.Code.BAD_VERSION;
      }
    }
    int flags =
        message.getShort(2) & (Wire.RECURSION_DESIRED | Wire.AUTHENTIC | Wire.CHECKING_DISABLED);
    return new DnsQuery(
        copy(message, end),
        new Question(name, type, flags, extended, signed),
        stream ? Wire.LARGEST_MESSAGE : limit,
        objection);
  }

  private static DnsQuery unusable(ByteBuffer message, Answer.Code why) {
    return new DnsQuery(
        copy(message, Wire.HEADER), new Question("", 0, 0, false, false), PLAIN_DATAGRAM, why);
  }

  private static ByteBuffer copy(ByteBuffer message, int length) {
    byte[] bytes = new byte[length];
    message.get(0, bytes);
    return ByteBuffer.wrap(bytes);
  }

  /// Our own answer: as many records as fit, marked as truncated if that is not all of them.
  ByteBuffer reply(Answer answer) {
    int trailer = question.extended() ? Question.EDNS_LENGTH : 0;
    int whole =
        head.limit()
            + trailer
            + size(answer.records())
            + size(answer.authority())
            + size(answer.additional());
    ByteBuffer reply = ByteBuffer.allocate(Math.min(whole, limit)).put(head.duplicate());
    reply.limit(reply.capacity() - trailer);
    int records = put(reply, answer.records());
    boolean cut = records < answer.records().size();
    int authority = cut ? 0 : put(reply, answer.authority());
    int additional = cut ? 0 : put(reply, answer.additional());
    if (question.extended()) {
      question.putEdns(reply.limit(reply.capacity()), answer.code().number);
      additional++;
    }
    boolean known = answer.code() == Answer.Code.OK || answer.code() == Answer.Code.NO_SUCH_NAME;
    int flags =
        (head.getShort(2) & (Wire.OPCODE | Wire.RECURSION_DESIRED | Wire.CHECKING_DISABLED))
            | Wire.REPLY
            | Wire.RECURSION_AVAILABLE
            | (known ? Wire.AUTHORITATIVE : 0)
            | (cut ? Wire.TRUNCATED : 0)
            | (answer.code().number & 0xf);
    return reply
        .putShort(2, (short) flags)
        .putShort(4, (short) (head.limit() > Wire.HEADER ? 1 : 0))
        .putShort(6, (short) records)
        .putShort(8, (short) authority)
        .putShort(10, (short) additional)
        .flip();
  }

  /// Another server's reply to the same question, which this takes over and changes.
  ByteBuffer relay(ByteBuffer foreign) {
    if (foreign.limit() > limit) {
      ByteBuffer empty = reply(Answer.of(Answer.Code.OK));
      return empty.putShort(2, (short) (foreign.getShort(2) | Wire.TRUNCATED));
    }
    return foreign
        .putShort(0, head.getShort(0))
        .put(Wire.HEADER, head, Wire.HEADER, head.limit() - Wire.HEADER);
  }

  private int size(List<DnsRecord> records) {
    int size = 0;
    for (DnsRecord record : records) {
      size += size(record);
    }
    return size;
  }

  private int size(DnsRecord record) {
    return (record.name().equals(question.name()) ? 0 : record.name().length())
        + 12
        + record.data().limit();
  }

  private int put(ByteBuffer reply, List<DnsRecord> records) {
    int count = 0;
    for (DnsRecord record : records) {
      if (size(record) > reply.remaining()) {
        break;
      }
      if (record.name().equals(question.name())) {
        reply.putShort(POINTER_TO_QUESTION);
      } else {
        reply.put(Wire.name(record.name()));
      }
      reply
          .putShort((short) record.type())
          .putShort((short) Wire.INTERNET)
          .putInt(DnsRecord.TTL)
          .putShort((short) record.data().limit())
          .put(record.data().duplicate());
      count++;
    }
    return count;
  }
}
