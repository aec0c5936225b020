package kemudi.node.network.nft;

import java.io.IOException;
import java.util.List;
import kemudi.model.host.Program;
import kemudi.model.lifecycle.Problem;
import kemudi.node.network.kernel.TableNews;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The kernel's copy of the table, and whether it is still what we last wrote.
final class KernelTable implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KernelTable.class);

  private final TableNews news;
  private boolean trusted;

  KernelTable() {
    try {
      news = new TableNews(Script.TABLE_NAME);
    } catch (IOException e) {
      throw new Problem(
          "nftables-unavailable",
          "The kernel's nftables cannot be watched: " + e.getMessage(),
          "Run as root, on a kernel with nf_tables.",
          e);
    }
  }

  static void remove() {
    run(Script.REMOVAL).output();
  }

  /// Whether there is a table, whatever it holds.
  static boolean exists() {
    return listing().succeeded();
  }

  /// Whether someone else has changed the table since the last call. The next commit mends it.
  boolean wasDisturbed() {
    TableNews.Summary summary = news.take();
    boolean disturbed = summary.transactions() > 0 || !summary.complete();
    trusted &= !disturbed;
    return disturbed;
  }

  boolean isTrusted() {
    return trusted;
  }

  /// Makes the table what the ledger wants, and returns whether that took rewriting all of it.
  boolean commit(Ledger ledger) {
    wasDisturbed();
    List<Ledger.Change> changes = ledger.takeChanges();
    if (trusted && changes.isEmpty()) {
      return false;
    }
    boolean rewrite = !trusted;
    trusted = false;
    rewrite = rewrite || !attempt(Script.of(changes));
    if (rewrite && !attempt(Script.adopting(listing().output(), ledger.whole()))) {
      run(Script.replacing(ledger.whole())).output();
    }
    // One transaction was ours. If the news overflowed, ours was large enough to do that.
    trusted = news.take().transactions() <= 1;
    return rewrite;
  }

  private static boolean attempt(String script) {
    Program.Result result = run(script).run();
    if (!result.succeeded()) {
      LOG.warn(
          "nft refused a change, so the table is written anew: {}",
          result.errors().lines().findFirst().orElse(""));
    }
    return result.succeeded();
  }

  private static Program.Result listing() {
    return Program.of("nft", "--terse", "list", "table", "ip", Script.TABLE_NAME).run();
  }

  private static Program run(String script) {
    return Program.of("nft", "-f", "-").withInput(script);
  }

  @Override
  public void close() {
    news.close();
  }
}
