package kemudi.node.network.dns;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import kemudi.model.net.IpAddress;

/// One record of class IN. Names are in lower case with no final dot; `data` is in wire form.
record DnsRecord(String name, int type, ByteBuffer data) {
  static final int A = 1;
  static final int NS = 2;
  static final int CNAME = 5;
  static final int SOA = 6;
  static final int PTR = 12;
  static final int TXT = 16;
  static final int AAAA = 28;
  static final int SRV = 33;
  static final int OPT = 41;
  static final int ANY = 255;

  /// How long clients may keep what we answer, in seconds.
  static final int TTL = 5;

  static DnsRecord address(String name, IpAddress address) {
    return new DnsRecord(name, address.isV6() ? AAAA : A, ByteBuffer.wrap(address.bytes()));
  }

  /// A record whose data is one name: CNAME, PTR or NS.
  static DnsRecord pointer(String name, int type, String target) {
    return new DnsRecord(name, type, ByteBuffer.wrap(Wire.name(target)));
  }

  static DnsRecord service(String name, int port, String target) {
    byte[] host = Wire.name(target);
    return new DnsRecord(
        name,
        SRV,
        ByteBuffer.allocate(6 + host.length)
            .putShort((short) 0)
            .putShort((short) 100)
            .putShort((short) port)
            .put(host)
            .flip());
  }

  static DnsRecord text(String name, String text) {
    return new DnsRecord(
        name,
        TXT,
        ByteBuffer.allocate(1 + text.length())
            .put((byte) text.length())
            .put(text.getBytes(UTF_8))
            .flip());
  }

  static DnsRecord authority(String zone) {
    byte[] server = Wire.name("ns.dns." + zone);
    byte[] contact = Wire.name("hostmaster." + zone);
    return new DnsRecord(
        zone,
        SOA,
        ByteBuffer.allocate(server.length + contact.length + 20)
            .put(server)
            .put(contact)
            .putInt(1)
            .putInt(7200)
            .putInt(1800)
            .putInt(86400)
            .putInt(TTL)
            .flip()); // serial, refresh, retry, expiry, negative TTL
  }

  /// The name that a CNAME, PTR, NS or SRV record points to.
  String target() {
    return Wire.readName(data.duplicate().position(type == SRV ? 6 : 0));
  }
}
