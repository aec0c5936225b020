package kemudi.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.api.rbac.Role;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.host.Layout;
import kemudi.model.http.EventLoops;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.net.IpAddress;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.User;
import kemudi.server.context.ServerConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedServerTest {
  @Test
  void hasTheRolesOfAnyOtherServerAndKeepsNoFile(@TempDir Path folder) {
    ServerConfig config =
        ServerConfig.embeddedIn(Layout.under(folder), IpAddress.parse("192.0.2.1"));
    try (TestServer usual = TestServer.api();
        EventLoops loops = new EventLoops();
        ControlPlane embedded = new ControlPlane(config, new ManualTimers(), loops.vertx())) {
      embedded.startApi();
      assertThat(roles(embedded.client(User.API_SERVER, "test")))
          .isNotEmpty()
          .isEqualTo(roles(usual.client()));
      assertThat(folder).isEmptyDirectory();
    }
  }

  private static List<JsonObject> roles(Client client) {
    return Stream.<ResourceType<?>>of(
            Role.TYPE, ClusterRole.TYPE, RoleBinding.TYPE, ClusterRoleBinding.TYPE)
        .<Resource<?>>flatMap(type -> client.list(type, Query.ALL).items().stream())
        .map(
            object ->
                object
                    .json()
                    .edit(
                        "metadata",
                        metadata ->
                            metadata
                                .without("uid")
                                .without("resourceVersion")
                                .without("creationTimestamp")
                                .without("managedFields")))
        .toList();
  }
}
