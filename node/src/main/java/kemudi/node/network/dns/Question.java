package kemudi.node.network.dns;

import java.nio.ByteBuffer;

/// All of a query that its answer depends on.
///
/// @param flags those of the header's that a resolver heeds
/// @param extended whether the client speaks EDNS
/// @param signed whether it asks for DNSSEC records
record Question(String name, int type, int flags, boolean extended, boolean signed) {
  static final int EDNS_LENGTH = 11;
  static final int DNSSEC_OK = 0x8000;

  static Question of(String name, int type) {
    return new Question(name, type, Wire.RECURSION_DESIRED, true, false);
  }

  /// The query that asks it.
  byte[] encode(int id) {
    byte[] wireName = Wire.name(name);
    ByteBuffer query =
        ByteBuffer.allocate(Wire.HEADER + wireName.length + 4 + (extended ? EDNS_LENGTH : 0));
    query
        .putShort((short) id)
        .putShort((short) flags)
        .putShort((short) 1)
        .putInt(0)
        .putShort((short) (extended ? 1 : 0));
    query.put(wireName).putShort((short) type).putShort((short) Wire.INTERNET);
    if (extended) {
      putEdns(query, 0);
    }
    return query.array();
  }

  /// Writes the OPT record, which carries the bits of a reply's code past the fourth.
  void putEdns(ByteBuffer message, int code) {
    message
        .put((byte) 0)
        .putShort((short) DnsRecord.OPT)
        .putShort((short) Wire.LARGEST_DATAGRAM)
        .putInt((code >> 4) << 24 | (signed ? DNSSEC_OK : 0))
        .putShort((short) 0);
  }
}
