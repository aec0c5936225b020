package kemudi.model.probe;

import java.time.Instant;
import java.util.List;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.Cidr;

/// Asks a node about the machine under it.
public record HostProbe() implements Probe<HostProbe.Facts> {
  public static final String HOST = "host";

  /// One of kemudi's folders, with the bytes of its file system.
  public record Disk(String folder, long free, long total, boolean writable) {}

  /// Someone else's route that shares addresses with one of the cluster's ranges.
  ///
  /// @param range `pod` or `Service`
  public record Overlap(String range, Cidr ours, Cidr theirs, String link) {}

  /// The time for which a certificate is good.
  ///
  /// @param what such as `the cluster's authority`
  public record Certificate(String what, Instant start, Instant end) {}

  /// All that the node tells.
  ///
  /// @param flows the connections that the kernel tracks
  /// @param mostFlows how many it can; 0 if it does not say
  public record Facts(
      Instant now,
      List<Disk> disks,
      List<Overlap> overlaps,
      List<Certificate> certificates,
      long flows,
      long mostFlows) {}

  public static JsonObject answer(Facts facts) {
    return JsonObject.of("now", facts.now().toString())
        .with(
            "disks",
            JsonArray.from(
                facts.disks(),
                disk ->
                    JsonObject.of("folder", disk.folder())
                        .with("free", disk.free())
                        .with("total", disk.total())
                        .with("writable", disk.writable())))
        .with(
            "overlaps",
            JsonArray.from(
                facts.overlaps(),
                overlap ->
                    JsonObject.of("range", overlap.range())
                        .with("ours", overlap.ours().toString())
                        .with("theirs", overlap.theirs().toString())
                        .with("link", overlap.link())))
        .with(
            "certificates",
            JsonArray.from(
                facts.certificates(),
                dated ->
                    JsonObject.of("what", dated.what())
                        .with("start", dated.start().toString())
                        .with("end", dated.end().toString())))
        .with("flows", facts.flows())
        .with("mostFlows", facts.mostFlows());
  }

  @Override
  public String name() {
    return HOST;
  }

  @Override
  public Facts read(JsonObject answer) {
    return new Facts(
        Instant.parse(answer.string("now")),
        answer.array("disks").objects().stream()
            .map(
                disk ->
                    new Disk(
                        disk.string("folder"),
                        disk.integer("free"),
                        disk.integer("total"),
                        disk.isTrue("writable")))
            .toList(),
        answer.array("overlaps").objects().stream()
            .map(
                overlap ->
                    new Overlap(
                        overlap.string("range"),
                        Cidr.parse(overlap.string("ours")),
                        Cidr.parse(overlap.string("theirs")),
                        overlap.string("link")))
            .toList(),
        answer.array("certificates").objects().stream()
            .map(
                dated ->
                    new Certificate(
                        dated.string("what"),
                        Instant.parse(dated.string("start")),
                        Instant.parse(dated.string("end"))))
            .toList(),
        answer.integer("flows"),
        answer.integer("mostFlows"));
  }
}
