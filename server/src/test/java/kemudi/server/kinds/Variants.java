package kemudi.server.kinds;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.List;
import java.util.UUID;
import kemudi.model.api.meta.StatusCause;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.PatchType;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.view.View;
import kemudi.server.TestServer;
import kemudi.server.patch.MergePatch;

/// Sends changed copies of one valid manifest, for tables of what a kind accepts and what it
/// blames.
public record Variants<T extends Resource<T>>(
    TestServer server, ResourceType<T> type, JsonObject base) {
  public static <T extends Resource<T>> Variants<T> of(
      TestServer server, ResourceType<T> type, String yaml) {
    return new Variants<>(server, type, YamlReader.readObject(yaml));
  }

  /// The manifest with a merge patch applied, under a name of its own unless the patch gives one.
  public T with(String patch) {
    return type.view(MergePatch.apply(base, YamlReader.readObject(patch)))
        .editMetadata(
            metadata ->
                metadata
                    .withName(
                        metadata.name().isEmpty()
                            ? "t" + UUID.randomUUID().toString().substring(0, 8)
                            : metadata.name())
                    .withNamespace(type.namespaced() ? "default" : ""));
  }

  public T create(String patch) {
    return server.client().create(with(patch));
  }

  public T dryRun(String patch) {
    T object = with(patch);
    return type.view(
        server
            .client()
            .send(
                Call.of(Verb.CREATE, type, new ObjectKey(object.namespace(), ""))
                    .withBody(object.json())
                    .withParameter("dryRun", "All")));
  }

  public T patch(T object, String subresource, String patch) {
    return server
        .client()
        .patch(type, object.key(), subresource, PatchType.MERGE, YamlReader.readObject(patch));
  }

  public List<String> warnings(String patch) {
    return server
        .call(
            "POST",
            collection() + "?dryRun=All",
            with(patch).json().toString(),
            "Content-Type",
            "application/json")
        .warnings();
  }

  /// The cells of an object's row, without its name and ages.
  public String row(T object) {
    JsonObject table =
        server
            .call(
                "GET",
                collection() + "/" + object.name(),
                null,
                "Accept",
                "application/json;as=Table;v=v1;g=meta.k8s.io")
            .json();
    return table.array("rows").objects().getFirst().array("cells").items().stream()
        .skip(1)
        .map(cell -> cell instanceof JsonString(String text) ? text : cell.toString())
        .filter(cell -> !cell.matches("|\\d+s"))
        .collect(joining(" "));
  }

  private String collection() {
    return (type.group().isEmpty() ? "/api/" : "/apis/")
        + type.apiVersion()
        + (type.namespaced() ? "/namespaces/default/" : "/")
        + type.resource();
  }

  /// The fields that a write's 422 blames, in order and separated by spaces; `-` if it succeeds.
  public static String blamed(Runnable write) {
    try {
      write.run();
      return "-";
    } catch (ApiException e) {
      assertThat(e.code()).as(e.getMessage()).isEqualTo(422);
      return e.status().detailsOrEmpty().causes().stream()
          .map(StatusCause::field)
          .distinct()
          .sorted()
          .collect(joining(" "));
    }
  }

  public static ApiException refusal(Runnable write) {
    try {
      write.run();
    } catch (ApiException e) {
      return e;
    }
    return fail("the write succeeded");
  }

  /// Asserts that a tree holds everything in a YAML text.
  public static void assertHas(View actual, String expected) {
    assertThat(MergePatch.apply(actual.json(), YamlReader.readObject(expected)))
        .isEqualTo(MergePatch.apply(actual.json(), JsonObject.EMPTY));
  }
}
