package kemudi.app.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kemudi.model.host.Program;
import kemudi.model.host.SafeFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcesTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      https://example.com/team/My_Shop.git#v2, Git,   my-shop
      git@example.com:team/shop.git,           Git,   shop
      git://10.0.0.1/2048/,                    Git,   app-2048
      nginx:1.27,                              Image, nginx
      nginx@sha256:abc,                        Image, nginx
      localhost:5000/team/web@sha256:abc,      Image, web
      /usr/share/,                             Folder, share
      """)
  void tellsWhatAWordIs(String word, String kind, String name) throws IOException {
    Source source = Source.parse(word);
    assertThat(source.getClass().getSimpleName() + " " + source.usualName())
        .isEqualTo(kind + " " + name);
  }

  @ParameterizedTest
  @CsvSource({
    "./missing, no folder",
    "/etc/passwd, no folder",
    "file:///etc, Cannot clone",
    "'', no folder"
  })
  void refuses(String word, String why) {
    assertThatThrownBy(() -> Source.parse(word)).hasMessageContaining(why);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      node_modules,      node_modules/a/b.js, true
      node_modules,      a/node_modules,      false
      **/node_modules/,  a/node_modules/b,    true
      /*.log,            a.log,               true
      ./*.log,           a/b.log,             false
      *.md;!README.md,   README.md,           false
      !README.md;*.md,   README.md,           true
      *;!src,            src/a.c,             false
      tmp?,              tmp1,                true
      [a-c].txt,         b.txt,               true
      a.txt,             abtxt,               false
      '#a',              '#a',                false
      """)
  void ignores(String rules, String path, boolean excluded) {
    assertThat(new DockerIgnore("\uFEFF" + rules.replace(";", "\r\n")).excludes(path))
        .isEqualTo(excluded);
  }

  @Test
  void packsWhatIsWantedAndFollowsNoLink(@TempDir Path folder, @TempDir Path scratch)
      throws IOException {
    for (String name :
        List.of("Dockerfile", ".env", "-v", "a b+c%20", ".git/HEAD", "logs/old", "logs/keep")) {
      SafeFiles.write(folder.resolve(name), "");
    }
    Files.writeString(folder.resolve(".dockerignore"), "Dockerfile\n.env\nlogs\n!logs/keep\n");
    Files.createSymbolicLink(folder.resolve("link"), scratch);
    Path archive = new FolderArchive(folder).packInto(scratch);
    assertThat(Program.of("tar", "tf", archive.toString()).output().lines())
        .containsExactlyInAnyOrder(
            "Dockerfile", ".dockerignore", "-v", "a b+c%20", "logs/keep", "link");
  }
}
