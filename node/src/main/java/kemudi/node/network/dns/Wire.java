package kemudi.node.network.dns;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The parts of DNS's wire format that queries and replies share. Reading a damaged message throws
/// [MalformedMessage].
final class Wire {
  static final int HEADER = 12;
  static final int REPLY = 0x8000;
  static final int OPCODE = 0x7800;
  static final int AUTHORITATIVE = 0x0400;
  static final int TRUNCATED = 0x0200;
  static final int RECURSION_DESIRED = 0x0100;
  static final int RECURSION_AVAILABLE = 0x0080;
  static final int AUTHENTIC = 0x0020;
  static final int CHECKING_DISABLED = 0x0010;
  static final int INTERNET = 1;

  /// The largest datagram that we ask for or send: it passes every path unfragmented.
  static final int LARGEST_DATAGRAM = 1232;

  static final int LARGEST_MESSAGE = 65535;

  private static final int LONGEST_LABEL = 63;
  private static final int LONGEST_NAME = 253;
  private static final int POINTER = 0xc0;

  /// Stands in a name for a dot inside a label. It is no byte, so two names cannot be confused.
  private static final char INNER_DOT = 0x100 + '.';

  /// A message that does not follow the format.
  static final class MalformedMessage extends RuntimeException {
    MalformedMessage() {
      super("a damaged DNS message", null, false, false);
    }
  }

  /// Where a record's fixed fields begin in its message, and two of them.
  record Placed(int offset, int type, int length) {
    int ttlOffset() {
      return offset + 4;
    }

    int dataOffset() {
      return offset + 10;
    }
  }

  private Wire() {}

  static boolean fits(String name) {
    return name.length() <= LONGEST_NAME
        && Arrays.stream(name.split("\\.", -1))
            .allMatch(label -> !label.isEmpty() && label.length() <= LONGEST_LABEL);
  }

  /// A name, which must [fit][#fits], without compression.
  static byte[] name(String name) {
    byte[] bytes = new byte[name.isEmpty() ? 1 : name.length() + 2];
    int label = 0;
    for (int i = 0; i < name.length(); i++) {
      if (name.charAt(i) == '.') {
        label = i + 1;
      } else {
        bytes[label]++;
        bytes[i + 1] = (byte) name.charAt(i);
      }
    }
    return bytes;
  }

  /// Reads a name that has no compression, as a question's has none, in lower case.
  static String readName(ByteBuffer message) {
    StringBuilder name = new StringBuilder(64);
    for (int length = next(message); length != 0; length = next(message)) {
      if (!name.isEmpty()) {
        name.append('.');
      }
      if (length > LONGEST_LABEL || name.length() + length > LONGEST_NAME) {
        throw new MalformedMessage();
      }
      for (int i = 0; i < length; i++) {
        int letter = next(message);
        name.append(
            letter == '.'
                ? INNER_DOT
                : (char) (letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter));
      }
    }
    return name.toString();
  }

  /// Finds each record of a message whose position is just past its question.
  static List<Placed> records(ByteBuffer message) {
    int count = unsigned(message, 6) + unsigned(message, 8) + unsigned(message, 10);
    List<Placed> records = new ArrayList<>(0);
    for (int i = 0; i < count; i++) {
      for (int length = next(message);
          length != 0;
          length = length >= POINTER ? 0 : next(message)) {
        skip(message, length >= POINTER ? 1 : length);
      }
      int offset = message.position();
      skip(message, 10);
      Placed record = new Placed(offset, unsigned(message, offset), unsigned(message, offset + 8));
      skip(message, record.length());
      records.add(record);
    }
    return records;
  }

  static int unsigned(ByteBuffer message, int offset) {
    return Short.toUnsignedInt(message.getShort(offset));
  }

  static void skip(ByteBuffer message, int count) {
    if (message.remaining() < count) {
      throw new MalformedMessage();
    }
    message.position(message.position() + count);
  }

  private static int next(ByteBuffer message) {
    if (!message.hasRemaining()) {
      throw new MalformedMessage();
    }
    return Byte.toUnsignedInt(message.get());
  }
}
