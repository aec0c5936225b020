package kemudi.node.network.nft;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import kemudi.node.network.nft.Item.Lookup;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private static final Lookup MAP = Lookup.map("m", "type ipv4_addr : verdict");

  private final Ledger ledger = new Ledger();

  private static Ruleset leading(String key, String chain, String rule) {
    Ruleset.Builder rules = new Ruleset.Builder();
    rules.chain(chain, List.of(rule));
    rules.put(MAP, key, "goto " + chain);
    return rules.build();
  }

  private String commit() {
    return Script.of(ledger.takeChanges());
  }

  @Test
  void aChangeMentionsNothingOfOtherOwners() {
    IntStream.range(0, 200).forEach(i -> ledger.put(i, leading("10.0.0." + i, "shared", "accept")));
    commit();
    ledger.put("new", leading("10.0.1.1", "shared", "accept"));
    assertThat(commit()).isEqualTo("add element ip kemudi m { 10.0.1.1 : goto shared }\n");
    ledger.put(7, Ruleset.EMPTY);
    assertThat(commit()).isEqualTo("delete element ip kemudi m { 10.0.0.7 }\n");
  }

  @Test
  void aChainIsThereBeforeItsFirstUseAndGoesAfterItsLast() {
    ledger.put("a", leading("10.0.0.1", "old", "accept"));
    commit();
    ledger.put("a", leading("10.0.0.1", "fresh", "drop"));
    assertThat(commit())
        .isEqualTo(
            """
        add chain ip kemudi fresh
        flush chain ip kemudi old
        delete element ip kemudi m { 10.0.0.1 }
        add rule ip kemudi fresh drop
        add element ip kemudi m { 10.0.0.1 : goto fresh }
        delete chain ip kemudi old
        """);
  }

  @Test
  void whatComesAndGoesBetweenCommitsCostsNothing() {
    ledger.put("a", leading("10.0.0.1", "c", "accept"));
    ledger.put("a", Ruleset.EMPTY);
    assertThat(commit()).isEmpty();
  }

  @Test
  void theSecondOwnerOfAKeyGetsItWhenTheFirstLeaves() {
    ledger.put("first", leading("10.0.0.1", "one", "accept"));
    ledger.put("second", leading("10.0.0.1", "two", "drop"));
    assertThat(commit()).contains("10.0.0.1 : goto one").doesNotContain("goto two");
    ledger.put("first", Ruleset.EMPTY);
    assertThat(commit()).contains("10.0.0.1 : goto two");
  }

  @Test
  void adoptingKeepsWhatPacketsLearnedAndRemovesWhatIsStale() {
    Ruleset.Builder wanted = new Ruleset.Builder();
    wanted.declare(Lookup.set("clients", "type ipv4_addr; flags dynamic,timeout"));
    wanted.declare(MAP);
    String listing =
        "table ip kemudi {\n\tset clients {\n\t}\n\tmap m {\n\t}\n\tset gone {\n\t}\n\tchain stale {\n\t}\n}\n";
    assertThat(Script.adopting(listing, wanted.build()).lines())
        .contains(
            "flush table ip kemudi",
            "flush map ip kemudi m",
            "delete set ip kemudi gone",
            "delete chain ip kemudi stale")
        .doesNotContain(
            "flush set ip kemudi clients",
            "delete set ip kemudi clients",
            "delete table ip kemudi");
  }

  @Property
  void theChangesAlwaysAddUpToTheWhole(@ForAll long seed) {
    Random random = new Random(seed);
    Ledger fresh = new Ledger();
    Map<String, Item> kernel = new HashMap<>();
    for (int step = 0; step < 40; step++) {
      fresh.put(
          random.nextInt(5),
          random.nextInt(4) == 0
              ? Ruleset.EMPTY
              : leading("k" + random.nextInt(3), "c" + random.nextInt(3), "r" + random.nextInt(2)));
      if (random.nextBoolean()) {
        for (Ledger.Change change : fresh.takeChanges()) {
          String id = (change.before() == null ? change.after() : change.before()).id();
          assertThat(kernel.get(id)).isEqualTo(change.before());
          kernel.compute(id, (_, _) -> change.after());
        }
        assertThat(kernel.values()).containsExactlyInAnyOrderElementsOf(fresh.whole().items());
      }
    }
  }
}
