package kemudi.node.pods.volumes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalLong;
import kemudi.model.api.core.HostPathVolumeSource;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.runtime.FakeMounts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VolumeFilesTest {
  @TempDir Path root;
  private final FakeMounts mounts = new FakeMounts();

  private static ProjectedFile file(String text) {
    return ProjectedFile.of(text.getBytes(UTF_8), 0640);
  }

  @Test
  void swapsAllFilesAtOnceAndOnlyOnChange() throws IOException {
    AtomicFolder folder = new AtomicFolder(root, OptionalLong.empty());
    folder.write(Map.of("a", file("1"), "sub/b", file("2")));
    Path first = Files.readSymbolicLink(root.resolve("..data"));
    folder.write(Map.of("a", file("1"), "sub/b", file("2")));
    assertThat(Files.readSymbolicLink(root.resolve("..data"))).isEqualTo(first);
    assertThat(root.resolve("sub/b")).hasContent("2");

    Path mountPoint = Files.createDirectory(root.resolve("nested"));
    folder.write(Map.of("a", file("3")));
    assertThat(root.resolve("a")).isSymbolicLink().hasContent("3");
    assertThat((int) Files.getAttribute(root.resolve("a"), "unix:mode") & 0777).isEqualTo(0640);
    assertThat(root.toFile().list()).hasSize(4).doesNotContain("sub", first.toString());
    assertThat(mountPoint).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"../x", "/x", "a/../../x", "..data", ""})
  void refusesAPathOutsideTheFolder(String path) {
    assertThatThrownBy(
            () -> new AtomicFolder(root, OptionalLong.empty()).write(Map.of(path, file(""))))
        .isInstanceOf(Refusal.class);
  }

  @Test
  void aSubPathIsMadeAndFollowsLinksWithinTheVolume() throws IOException {
    Path volume = Files.createDirectories(root.resolve("volume/real")).getParent();
    Files.createSymbolicLink(volume.resolve("link"), Path.of("real"));
    new SubPaths(mounts).bind(volume, "link/new/deeper", root.resolve("target"));
    assertThat(mounts.mounted)
        .containsExactly(
            Map.entry(
                root.resolve("target"), volume.resolve("real/new/deeper").toRealPath().toString()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"absolute", "absolute/new", "relative/new", "../outside", "/outside"})
  void aSubPathCannotLeaveTheVolume(String subPath) throws IOException {
    Path volume = Files.createDirectory(root.resolve("volume"));
    Path outside = Files.createDirectory(root.resolve("outside"));
    Files.createSymbolicLink(volume.resolve("absolute"), outside);
    Files.createSymbolicLink(volume.resolve("relative"), Path.of("../outside"));
    assertThatThrownBy(() -> new SubPaths(mounts).bind(volume, subPath, root.resolve("target")))
        .isInstanceOf(Refusal.class);
    assertThat(mounts.mounted).isEmpty();
    assertThat(outside).isEmptyDirectory();
  }

  @Test
  void checksTheTypeOfAHostPath() throws IOException {
    HostPathVolumeSource source = HostPathVolumeSource.EMPTY.withPath(root.resolve("x").toString());
    assertThatThrownBy(() -> HostPaths.checked(source.withType("Directory")))
        .hasMessageEndingWith("is not a directory");
    assertThat(HostPaths.checked(source.withType("FileOrCreate"))).isEmptyFile();
    assertThatThrownBy(() -> HostPaths.checked(source.withType("DirectoryOrCreate")))
        .hasMessageEndingWith("is not a directory");
  }
}
