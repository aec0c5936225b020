package kemudi.node.network.dns;

import java.util.Optional;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.LookupProbe;
import kemudi.model.probe.Outcome;

/// One question about a name's IPv4 addresses, as a client puts it.
public record Inquiry(String name, int id) {
  public byte[] query() {
    return question().encode(id);
  }

  /// Nothing if the message is not the reply to this question.
  public Optional<LookupProbe.Reply> read(byte[] message) {
    return ForeignReply.read(message, id, question())
        .map(
            reply ->
                new LookupProbe.Reply(
                    Outcome.ANSWERED,
                    reply.isConclusive() && !reply.isTruncated(),
                    reply.addresses(question()).stream()
                        .filter(record -> record.data().limit() == Integer.BYTES)
                        .map(record -> IpAddress.ofV4(record.data().getInt(0)))
                        .toList()));
  }

  private Question question() {
    return Question.of(name, DnsRecord.A);
  }
}
