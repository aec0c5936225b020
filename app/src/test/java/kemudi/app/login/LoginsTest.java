package kemudi.app.login;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import kemudi.model.host.Layout;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.YamlReader;
import kemudi.model.pki.Identity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoginsTest {
  private static final Kubeconfig ADMIN =
      Kubeconfig.of("127.0.0.1", 6443, new Identity("certificate", "key", "authority"));
  private static final String THEIR_KUBECONFIG =
      """
      apiVersion: v1
      kind: Config
      current-context: work
      preferences: {colors: true}
      clusters: [{name: work, cluster: {server: "https://work.test"}}]
      contexts: [{name: work, context: {cluster: work, user: "007"}}]
      users: [{name: "007", user: {exec: {command: login, args: ["--é", "yes"]}}}]
      """;
  private static final String THEIR_DOCKER =
      "{\n\t\"auths\": {\"hub.test\": {}},\n\t\"credsStore\": \"pass\", \"plugins\": {\"x\": [1]}}";

  @TempDir Path folder;
  @TempDir Path home;
  private final List<String> notes = new ArrayList<>();

  private Logins logins() {
    return new Logins(Layout.under(folder), notes::add);
  }

  private void add() throws IOException {
    logins().add(new Home(home), ADMIN, "secret");
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    return Files.writeString(home.resolve(name), text);
  }

  private JsonObject read(String name) throws IOException {
    return YamlReader.readObject(Files.readString(home.resolve(name)));
  }

  @Test
  void anEmptyHomeGetsBothFiles() throws IOException {
    add();
    assertThat(Kubeconfig.read(home.resolve(".kube/config")).text()).isEqualTo(ADMIN.text());
    assertThat(read(".kube/config").string("current-context")).isEqualTo("kemudi");
    assertThat(read(".docker/config.json").at("auths", "localhost:5000", "auth"))
        .isEqualTo(Json.of("a2VtdWRpOnNlY3JldA=="));
    assertThat(notes).isEmpty();
  }

  @Test
  void keepsAllElseAndTakesOursOutAgain() throws IOException {
    write(".kube/config", "\uFEFF" + THEIR_KUBECONFIG.replace("\n", "\r\n"));
    write(".docker/config.json", "\uFEFF" + THEIR_DOCKER);
    add();
    add();
    assertThat(read(".kube/config").array("users").objects())
        .extracting(user -> user.string("name"))
        .containsExactly("007", "kemudi");
    assertThat(notes.getFirst())
        .contains("stays on context work", "kubectl config use-context kemudi");
    assertThat(read(".docker/config.json").at("credHelpers", "localhost:5000"))
        .isEqualTo(Json.of(""));
    logins().removeAll();
    assertThat(read(".kube/config")).isEqualTo(YamlReader.readObject(THEIR_KUBECONFIG));
    assertThat(read(".docker/config.json")).isEqualTo(JsonReader.readObject(THEIR_DOCKER));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a: [",
        "kind: Config\nkind: Config",
        "a: 1\n---\nb: 2",
        "users: nobody",
        "clusters: [{name: kemudi, cluster: {server: 'https://far.test:6443'}}]"
      })
  void leavesAloneWhatItCouldHarm(String text) throws IOException {
    Path file = write(".kube/config", text);
    add();
    assertThat(notes).singleElement().asString().contains(file + " is left as it was");
    logins().removeAll();
    assertThat(file).hasContent(text);
  }

  @Test
  void writesThroughALink() throws IOException {
    Path real = write("dotfiles/kubeconfig", THEIR_KUBECONFIG);
    Path link =
        Files.createSymbolicLink(
            Files.createDirectory(home.resolve(".kube")).resolve("config"), real);
    add();
    assertThat(link).isSymbolicLink();
    assertThat(real).content().contains("kemudi");
  }
}
