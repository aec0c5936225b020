package kemudi.app.doctor;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import kemudi.app.doctor.login.Choice;
import kemudi.app.doctor.login.Login;
import kemudi.app.doctor.login.LoginWalk;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.Trail;
import kemudi.model.http.EventLoops;
import kemudi.model.lifecycle.Lifecycle;

/// One run of doctor on one machine: the caller's way into the cluster, then the cluster.
public final class Consultation implements AutoCloseable {
  private final Lifecycle parts = new Lifecycle();
  private final InstantSource clock;
  private final Login login;

  public Consultation(Choice choice, Map<String, String> environment, InstantSource clock) {
    this.clock = clock;
    this.login =
        parts.own(LoginWalk.of(choice, environment, parts.own(new EventLoops()).vertx(), clock));
  }

  /// The namespace of the context in use.
  public String namespace() {
    return login.namespace();
  }

  /// Has a doctor examine the cluster if it answers, and adds what was found on the way there.
  public Diagnosis examine(Function<Doctor, Diagnosis> examination) {
    List<Trail> trails = new ArrayList<>();
    if (login.client().isEmpty() || !login.trail().findings().isEmpty()) {
      trails.add(login.trail());
    }
    login
        .client()
        .ifPresent(client -> trails.addAll(examination.apply(new Doctor(client, clock)).trails()));
    return new Diagnosis(trails);
  }

  @Override
  public void close() {
    parts.close();
  }
}
