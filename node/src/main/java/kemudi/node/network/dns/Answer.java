package kemudi.node.network.dns;

import java.util.List;
import java.util.stream.Stream;

/// What we say to a question, before it is cut to the size that the client takes.
record Answer(
    Code code, List<DnsRecord> records, List<DnsRecord> authority, List<DnsRecord> additional) {
  /// How a query ended, with its number on the wire.
  enum Code {
    OK(0),
    MALFORMED(1),
    FAILED(2),
    NO_SUCH_NAME(3),
    NOT_IMPLEMENTED(4),
    REFUSED(5),
    BAD_VERSION(16);

    final int number;

    Code(int number) {
      this.number = number;
    }
  }

  static Answer of(Code code) {
    return new Answer(code, List.of(), List.of(), List.of());
  }

  static Answer of(List<DnsRecord> records) {
    return new Answer(Code.OK, records, List.of(), List.of());
  }

  /// This answer, which ends in an alias, followed by the answer for the alias's target.
  Answer followedBy(Answer rest) {
    return new Answer(
        rest.code,
        Stream.concat(records.stream(), rest.records.stream()).toList(),
        rest.authority,
        rest.additional);
  }
}
