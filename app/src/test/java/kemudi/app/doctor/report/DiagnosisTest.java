package kemudi.app.doctor.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
  private enum Fault implements Code {
    TAG_MISSING,
    NO_ENDPOINT;

    @Override
    public Hop hop() {
      return this == TAG_MISSING ? Hop.IMAGE : Hop.ENDPOINTS;
    }
  }

  private static final Finding REFUSED =
      Fault.NO_ENDPOINT.at(
          new Suspect("service", "shop", "web"), "No pod is ready.", "Mend the pods.");

  private static Finding wrongTag(String pod) {
    return Fault.TAG_MISSING.at(
        new Suspect("pod", "shop", pod), "No such tag.", "kubectl set image");
  }

  private static Trail trail(String title, Verdict verdict) {
    return new Trail(
        title,
        List.of(
            new Trail.Step("name", new Verdict.Sound("resolves")),
            new Trail.Step("image", verdict)));
  }

  @Test
  void oneFaultIsNamedOnceWithWhatFollowsFromIt() {
    Diagnosis diagnosis =
        new Diagnosis(
            List.of(
                trail("a", Verdict.broken(REFUSED)),
                trail("b", Verdict.broken(wrongTag("web-1"))),
                trail("c", Verdict.broken(wrongTag("web-2"))),
                trail("d", Verdict.broken(wrongTag("web-1").causing(REFUSED)))));
    assertThat(diagnosis.causes())
        .containsExactly(wrongTag("web-1").causing(wrongTag("web-2")).causing(REFUSED));
    assertThat(diagnosis.json().array("findings").objects())
        .extracting(
            each -> each.string("hop") + " " + each.string("object") + " " + each.string("follows"))
        .containsExactly(
            "image pod/web-1 ", "image pod/web-2 tag-missing", "endpoints service/web tag-missing");
    assertThat(diagnosis.json().array("findings").objects())
        .extracting(each -> each.string("fix"))
        .containsOnly("kubectl set image");
  }

  @Test
  void theExitCodeTellsHealthFromDoubt() {
    Trail doubtful = trail("a", new Verdict.Unknown("forbidden"));
    assertThat(new Diagnosis(List.of(trail("a", new Verdict.Underway("pulling")))).exitCode())
        .isZero();
    assertThat(new Diagnosis(List.of(doubtful)).exitCode()).isEqualTo(2);
    assertThat(new Diagnosis(List.of(doubtful, trail("b", Verdict.broken(REFUSED)))).exitCode())
        .isEqualTo(1);
  }

  @Test
  void theTextPutsTheCauseFirstAndCannotSteerTheTerminal() {
    Finding root =
        Fault.TAG_MISSING.at(
            new Suspect("pod", "shop", "web-1"), "It said\n\033[2Jno.", "Push it.");
    assertThat(
            TextForm.of(
                new Diagnosis(
                    List.of(trail("service/web", Verdict.broken(root.causing(REFUSED)))))))
        .isEqualTo(
            """
            ✗ pod/web-1 in shop [tag-missing]
              It said [2Jno.
              Fix: Push it.
              ↳ service/web in shop: No pod is ready.

            service/web
              ✓ name   resolves
              ✗ image  tag-missing

            1 fault.\
            """);
  }

  @Test
  void aFixKeepsOthersTextAsText() {
    assertThat(
            new Suspect("service", "shop", "web").kubectl("patch", "-p", "{\"a\":\"it's $(id)\"}"))
        .isEqualTo("kubectl -n shop patch service/web -p '{\"a\":\"it'\\''s $(id)\"}'");
  }
}
