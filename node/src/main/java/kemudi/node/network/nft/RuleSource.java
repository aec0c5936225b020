package kemudi.node.network.nft;

/// A part that has rules in the table. The loop calls these one at a time, for all sources.
public interface RuleSource {
  /// Puts into the ledger the rules of whatever has changed since the last call.
  void update(Ledger ledger);

  /// The kernel has them. If the table was `rewritten`, any of them may have been missing before.
  default void committed(boolean rewritten) {}
}
