package kemudi.server.kinds.projects;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Secret;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.project.Project;
import kemudi.model.api.openshift.project.ProjectRequest;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.client.Client;
import kemudi.model.client.Listing;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Settings;
import kemudi.server.auth.User;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProjectsTest {
  private final TestCluster cluster = new TestCluster();
  private final Client ann = cluster.server.client(User.of("ann"));

  @AfterEach
  void stop() {
    cluster.close();
  }

  private void request(String name) {
    ann.create(ProjectRequest.TYPE.named(ObjectKey.cluster(name)));
  }

  private void letAnnRequest() {
    cluster.server.create(
        ClusterRoleBinding.TYPE,
        "{metadata: {name: ann}, roleRef: {kind: ClusterRole, name: self-provisioner}, subjects: [{kind: User, name: ann}]}");
  }

  @Test
  void aRequesterAdministersHerProjectAndSeesNoOther() throws InterruptedException {
    assertThatThrownBy(() -> request("shop")).hasMessageContaining("forbidden");
    letAnnRequest();
    request("shop");
    assertThatThrownBy(() -> request("default")).hasMessageContaining("already exists");
    assertThatThrownBy(() -> request("openshift")).hasMessageContaining("kept for");
    ObjectKey shop = ObjectKey.cluster("shop");
    Listing<Project> seen = ann.list(Project.TYPE, Query.ALL);
    assertThat(seen.items()).extracting(Project::name).containsExactly("shop");
    assertThatThrownBy(() -> ann.get(Project.TYPE, ObjectKey.cluster("default")))
        .hasMessageContaining("forbidden");

    ann.patch(
        Project.TYPE,
        shop,
        PatchType.MERGE,
        YamlReader.readObject("metadata: {annotations: {openshift.io/display-name: Shop}}"));
    assertThat(cluster.get(Namespace.TYPE, "shop").annotations())
        .containsEntry("openshift.io/display-name", "Shop");
    assertThatThrownBy(
            () ->
                ann.patch(
                    Project.TYPE,
                    shop,
                    PatchType.MERGE,
                    YamlReader.readObject("metadata: {labels: {a: b}}")))
        .hasMessageContaining("only the annotations");

    ann.delete(Project.TYPE, shop, DeleteOptions.EMPTY);
    eventually(() -> assertThat(cluster.client.find(Namespace.TYPE, shop)).isEmpty());
    try (Watch watch =
        ann.watch(
            Project.TYPE, Query.ALL.withField("metadata.name", "shop"), seen.resourceVersion())) {
      assertThat(watch.next().type()).isEqualTo(WatchEvent.Type.DELETED);
    }
  }

  @Test
  void theSystemsNamespacesCannotBeDeletedAsProjects() {
    assertThatThrownBy(
            () ->
                cluster.client.delete(
                    Project.TYPE, ObjectKey.cluster("kube-system"), DeleteOptions.EMPTY))
        .hasMessageContaining("forbidden");
  }

  @Test
  void everyoneReadsNamespaceOpenshift() {
    cluster.client.create(Namespace.TYPE.named(ObjectKey.cluster("openshift")));
    eventually(
        () -> assertThat(ann.list(ImageStream.TYPE, Query.in("openshift")).items()).isEmpty());
    assertThatThrownBy(() -> ann.list(Secret.TYPE, Query.in("openshift")))
        .hasMessageContaining("forbidden");
  }

  @Test
  void aSettingChoosesWhoSeesTheGroups() {
    assertThat(Stream.of("oc/4.20", "Helm/4").filter(this::seesGroups)).containsExactly("oc/4.20");
    show("all");
    assertThat(seesGroups("Helm/4")).isTrue();
    show("none");
    assertThat(seesGroups("oc/4.20")).isFalse();
  }

  private void show(String audience) {
    cluster.client.createIfAbsent(ConfigMap.TYPE.named(Settings.KEY));
    cluster.client.patch(
        ConfigMap.TYPE,
        Settings.KEY,
        PatchType.MERGE,
        JsonObject.of("data", JsonObject.of("show-extra-groups", audience)));
  }

  private boolean seesGroups(String agent) {
    return cluster
        .server
        .call("GET", "/apis", "", "User-Agent", agent)
        .body()
        .contains("openshift");
  }
}
