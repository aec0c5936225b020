package kemudi.model.probe;

import java.util.List;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// What a server says of its store at [#PATH].
///
/// @param members those of etcd; none on SQLite
/// @param bytes the size of etcd's database on this server, which may not pass `mostBytes`
/// @param alarms as etcd words them
public record StoreReport(List<Member> members, long bytes, long mostBytes, List<String> alarms) {
  public static final String PATH = "/kemudi/store";
  public static final StoreReport SQLITE = new StoreReport(List.of(), 0, 0, List.of());

  public record Member(String name, String address, boolean alive) {}

  public static StoreReport of(JsonObject json) {
    return new StoreReport(
        json.array("members").objects().stream()
            .map(
                member ->
                    new Member(
                        member.string("name"), member.string("address"), member.isTrue("alive")))
            .toList(),
        json.integer("bytes"),
        json.integer("mostBytes"),
        json.array("alarms").strings());
  }

  public JsonObject json() {
    return JsonObject.of(
            "members",
            JsonArray.from(
                members,
                member ->
                    JsonObject.of("name", member.name())
                        .with("address", member.address())
                        .with("alive", member.alive())))
        .with("bytes", bytes)
        .with("mostBytes", mostBytes)
        .with("alarms", JsonArray.ofStrings(alarms));
  }
}
