package kemudi.node.network.nft;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Gathers what the sources want and commits it. Changes that arrive during one commit share the
/// next, so the first waits for no timer and a burst needs few transactions.
public final class RuleLoop implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(RuleLoop.class);

  /// How well the sources know the cluster.
  public enum Knowledge {
    /// Not at all: an empty view would take working rules away.
    NONE,
    /// From disk, so perhaps less well than the table does. That is written only if it is damaged.
    REMEMBERED,
    CURRENT
  }

  private final WorkQueue<String> queue;
  private final List<RuleSource> sources = new CopyOnWriteArrayList<>();
  private final Ledger ledger = new Ledger();
  private final ReentrantLock lock = new ReentrantLock();
  private @Nullable KernelTable table;
  private Knowledge knowledge = Knowledge.NONE;
  private boolean writing;

  public RuleLoop(Timers timers) {
    this.queue = new WorkQueue<>("network rules", timers);
  }

  /// Deletes the table. No loop may be running.
  public static void undo() {
    KernelTable.remove();
  }

  public void add(RuleSource source) {
    sources.add(source);
  }

  /// Asks for a pass, and returns at once.
  public void wake() {
    queue.add(Script.TABLE_NAME);
  }

  @Override
  public void start() {
    locked(() -> table = new KernelTable());
    queue.serve(
        1,
        _ -> {
          flush(false);
          return Next.DONE;
        });
  }

  public void advanceTo(Knowledge reached) {
    locked(
        () -> {
          knowledge = reached;
          writing |= reached == Knowledge.CURRENT || !KernelTable.exists();
        });
    wake();
  }

  /// Returns once the kernel has all that the sources know now. While the server is away, that
  /// holds only if the caller has a change that is `urgent`.
  public void flush(boolean urgent) {
    locked(
        () -> {
          if (table == null || knowledge == Knowledge.NONE) {
            return;
          }
          writing |= urgent;
          sources.forEach(source -> source.update(ledger));
          boolean rewritten = writing && table.commit(ledger);
          sources.forEach(source -> source.committed(rewritten));
          if (writing && !table.isTrusted()) {
            queue.addAfter(Script.TABLE_NAME, Duration.ofSeconds(1));
          }
        });
  }

  /// Looks whether someone else has changed the table, and if so has it put right.
  public void heal() {
    if (!lock.tryLock()) {
      return; // a pass is looking already
    }
    try {
      if (table != null && knowledge != Knowledge.NONE && table.wasDisturbed()) {
        LOG.warn("another program changed nftables table {}, so it is written again", Script.TABLE);
        writing = true;
        wake();
      }
    } finally {
      lock.unlock();
    }
  }

  private void locked(Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    queue.close();
    locked(
        () -> {
          if (table != null) {
            table.close();
            table = null;
          }
        });
  }
}
