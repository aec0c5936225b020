package kemudi.app.dashboard;

import java.time.InstantSource;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import kemudi.app.doctor.Doctor;
import kemudi.app.doctor.Target;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Watch;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// Runs doctor for the page, and gives it each path hop by hop.
record Examination(InstantSource clock) {
  static final int MOST_TARGETS = 32;
  private static final int AT_ONCE = 4;

  /// @param namespace that of the targets. With none, it is what is examined if it was `chosen`, or
  ///   if the user may not see the whole cluster.
  record Question(List<String> targets, String from, String namespace, boolean chosen) {}

  JsonObject of(Client client, Question question) {
    Doctor doctor = new Doctor(client, clock, question.namespace());
    Diagnosis diagnosis =
        question.chosen() && question.targets().isEmpty() && question.from().isEmpty()
            ? doctor.examineHome()
            : examineEach(doctor, question);
    return diagnosis.json().with("trails", JsonArray.from(diagnosis.trails(), Examination::json));
  }

  private static Diagnosis examineEach(Doctor doctor, Question question) {
    List<String> targets = question.targets();
    if (targets.size() > MOST_TARGETS) {
      throw ApiException.badRequest("Doctor takes at most " + MOST_TARGETS + " targets at once.");
    }
    List<Target> asked =
        (targets.isEmpty()
                ? Stream.<Target>of(new Target.WholeCluster())
                : targets.stream().map(text -> Target.parse(text, question.namespace())))
            .map(target -> target.from(question.from(), question.namespace()))
            .toList();
    return new Diagnosis(
        asked.stream()
            .gather(Gatherers.mapConcurrent(AT_ONCE, doctor::examine))
            .flatMap(each -> each.trails().stream())
            .distinct()
            .toList());
  }

  /// What objects alone show, which waits for no node. The full run tells what this left unchecked.
  JsonObject onPaper(Client client, Question question) {
    return of(new WithoutProbes(client), question).with("unchecked", JsonArray.EMPTY);
  }

  /// Doctor takes a probe that is forbidden for no evidence, and one that fails for a fault.
  private record WithoutProbes(Client client) implements Client {
    @Override
    public JsonObject send(Call call) {
      if (!call.subresource().isEmpty()) {
        throw ApiException.of(403, "Forbidden", "no probe has been run yet");
      }
      return client.send(call);
    }

    @Override
    public Watch watch(Call call) {
      return client.watch(call);
    }
  }

  private static JsonObject json(Trail trail) {
    return JsonObject.of("title", trail.title())
        .with(
            "steps",
            JsonArray.from(
                trail.steps(), step -> json(step.verdict()).with("label", step.label())));
  }

  private static JsonObject json(Verdict verdict) {
    return switch (verdict) {
      case Verdict.Sound(var seen) -> marked("sound", seen);
      case Verdict.Underway(var what) -> marked("underway", what);
      case Verdict.Skipped(var why) -> marked("skipped", why);
      case Verdict.Unknown(var why) -> marked("unknown", why);
      case Verdict.Broken(var findings) ->
          marked(
                  "broken",
                  findings.stream()
                      .map(each -> each.code().text())
                      .distinct()
                      .collect(Collectors.joining(", ")))
              .with("findings", JsonArray.from(findings, Finding::json));
    };
  }

  private static JsonObject marked(String mark, String text) {
    return JsonObject.of("mark", mark).with("text", text).with("findings", JsonArray.EMPTY);
  }
}
