package kemudi.model.probe;

import java.time.Instant;
import kemudi.model.json.JsonObject;

/// Asks a node what time it is there.
public record ClockProbe() implements Probe<Instant> {
  public static final String CLOCK = "clock";

  public static JsonObject answer(Instant now) {
    return JsonObject.of("now", now.toString());
  }

  @Override
  public String name() {
    return CLOCK;
  }

  @Override
  public Instant read(JsonObject answer) {
    return Instant.parse(answer.string("now"));
  }
}
