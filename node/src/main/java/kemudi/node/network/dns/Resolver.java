package kemudi.node.network.dns;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/// Answers a query from the zone, from other servers, or for an ExternalName, from both.
record Resolver(Zone zone, Forwarder forwarder) {
  private static final int MOST_ALIASES = 8;

  /// The reply, which is complete on return unless another server must be asked.
  CompletableFuture<ByteBuffer> resolve(DnsQuery query) {
    if (query.objection() != Answer.Code.OK) {
      return CompletableFuture.completedFuture(query.reply(Answer.of(query.objection())));
    }
    Question question = query.question();
    Optional<Answer> own = zone.answer(question.name(), question.type());
    if (own.isPresent()) {
      return follow(own.get(), question.type()).thenApply(query::reply);
    }
    return forwarder
        .ask(question)
        .thenApply(
            result ->
                result
                    .map(found -> query.relay(found.reply().aged(found.age())))
                    .orElseGet(() -> query.reply(Answer.of(Answer.Code.FAILED))));
  }

  /// A C library does not follow an alias itself: it needs the addresses in the same reply.
  private CompletableFuture<Answer> follow(Answer answer, int type) {
    List<DnsRecord> records = answer.records();
    if (answer.code() != Answer.Code.OK
        || records.isEmpty()
        || records.getLast().type() != DnsRecord.CNAME
        || (type != DnsRecord.A && type != DnsRecord.AAAA)) {
      return CompletableFuture.completedFuture(answer);
    }
    if (records.size() > MOST_ALIASES) {
      return CompletableFuture.completedFuture(Answer.of(Answer.Code.FAILED));
    }
    Question next = Question.of(records.getLast().target(), type);
    Optional<Answer> own = zone.answer(next.name(), type);
    if (own.isPresent()) {
      return own.get().records().isEmpty()
          ? CompletableFuture.completedFuture(answer)
          : follow(answer.followedBy(own.get()), type);
    }
    // The alias exists even if its target does not, so it is given alone rather than denied.
    return forwarder
        .ask(next)
        .thenApply(
            result ->
                answer.followedBy(
                    Answer.of(
                        result.map(found -> found.reply().addresses(next)).orElse(List.of()))));
  }
}
