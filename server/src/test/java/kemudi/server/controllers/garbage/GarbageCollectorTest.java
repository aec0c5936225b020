package kemudi.server.controllers.garbage;

import static kemudi.server.controllers.Samples.key;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Secret;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.server.controllers.TestCluster;
import kemudi.server.controllers.ownership.Batches;
import kemudi.server.rules.KindRules;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class GarbageCollectorTest {
  private static final DeleteOptions FOREGROUND =
      DeleteOptions.EMPTY.withPropagationPolicy("Foreground");

  @AutoClose final TestCluster cluster = new TestCluster();

  @Test
  void aDependentGoesWithItsLastOwner() {
    ConfigMap first = create("first");
    ConfigMap second = create("second");
    create("grandchild", owner(create("child", owner(first), owner(second))));

    cluster.client.delete(first);
    eventually(
        () ->
            assertThat(cluster.get(ConfigMap.TYPE, "child").metadata().ownerReferences())
                .containsExactly(owner(second)));

    cluster.client.delete(second);
    eventually(() -> assertThat(names()).isEmpty());
  }

  @Test
  void anOwnerIsKnownByItsUidAndOnlyInTheSameNamespace() {
    ConfigMap far =
        cluster.client.create(ConfigMap.TYPE.named(new ObjectKey("kube-system", "far")));
    create("of-a-namesake", owner(create("near")).withUid("another"));
    create("of-a-stranger", owner(far));
    create("of-a-namespace", owner(cluster.get(Namespace.TYPE, "default")));

    eventually(() -> assertThat(names()).containsExactly("near", "of-a-namespace"));
  }

  @Test
  void aForegroundDeletionWaitsForBlockingDependentsAtAnyDepth() {
    ConfigMap top = create("top");
    create("held", owner(create("middle", owner(top))));
    create("loose", owner(top).withBlockOwnerDeletion(false));
    finalizers("held", "example.com/hold");
    finalizers("loose", "example.com/hold");

    cluster.client.delete(top, FOREGROUND);
    eventually(
        () ->
            assertThat(cluster.list(ConfigMap.TYPE, "test"))
                .hasSize(4)
                .allMatch(ConfigMap::isDeleting));

    finalizers("held");
    eventually(() -> assertThat(names()).containsExactly("loose"));
  }

  @Test
  void aCycleOfOwnersDoesNotBlockItself() {
    ConfigMap one = create("one");
    ConfigMap three = create("three", owner(create("two", owner(one))));
    cluster.edit(
        ConfigMap.TYPE,
        "one",
        map -> map.editMetadata(metadata -> metadata.addToOwnerReferences(owner(three))));

    cluster.client.delete(one, FOREGROUND);
    eventually(() -> assertThat(names()).isEmpty());
  }

  @Test
  void orphaningKeepsEveryDependent() {
    ConfigMap top = create("top");
    Batches.atOnce(IntStream.range(0, 30).boxed().toList(), i -> create("child-" + i, owner(top)));

    cluster.client.delete(top, DeleteOptions.EMPTY.withPropagationPolicy("Orphan"));
    eventually(() -> assertThat(names()).doesNotContain("top"));
    assertThat(cluster.list(ConfigMap.TYPE, "test"))
        .hasSize(30)
        .allMatch(map -> map.metadata().ownerReferences().isEmpty());
  }

  @Test
  void anOwnerOfAKindThatIsNotServedIsJudgedOnceItIs() {
    List<KindRules<?>> late = List.of(cluster.server.kinds().find("v1", "secrets").orElseThrow());
    Secret kept = cluster.client.create(Secret.TYPE.named(key("kept")));
    cluster.server.kinds().replace(late, List.of());
    create("of-kept", owner(kept));
    create("of-missing", owner(kept).withName("missing").withUid("missing"));
    create("judged-last", owner(create("bait")).withUid("gone"));
    eventually(() -> assertThat(names()).containsExactly("bait", "of-kept", "of-missing"));

    cluster.server.kinds().add(late);
    eventually(() -> assertThat(names()).containsExactly("bait", "of-kept"));
    cluster.client.delete(kept);
    cluster.advanceUntil(Duration.ofSeconds(10), () -> assertThat(names()).containsExactly("bait"));
  }

  private ConfigMap create(String name, OwnerReference... owners) {
    return cluster.client.create(
        ConfigMap.TYPE
            .named(key(name))
            .editMetadata(
                metadata ->
                    metadata.putInLabels("test", "yes").withOwnerReferences(List.of(owners))));
  }

  private static OwnerReference owner(Resource<?> object) {
    return object.asController().withController(null);
  }

  private void finalizers(String name, String... finalizers) {
    cluster.edit(
        ConfigMap.TYPE,
        name,
        map -> map.editMetadata(metadata -> metadata.withFinalizers(List.of(finalizers))));
  }

  private List<String> names() {
    return cluster.list(ConfigMap.TYPE, "test").stream().map(ConfigMap::name).toList();
  }
}
