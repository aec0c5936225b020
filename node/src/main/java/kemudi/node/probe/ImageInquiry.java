package kemudi.node.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.ImageProbe;
import kemudi.node.pods.images.Logins;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Report;
import kemudi.node.pods.plan.Situation;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.streams.PullTrial;
import kemudi.node.runtime.ContainerRuntime;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.Platform;

/// Answers an [ImageProbe], with the pod's own rights and pull secrets.
public record ImageInquiry(Client client, PullTrial pulls, ContainerRuntime runtime)
    implements Prober.OfPod {
  @Override
  public JsonObject answer(Report report, JsonObject arguments) throws InterruptedException {
    ImageProbe probe = ImageProbe.of(arguments);
    Situation situation = report.situation();
    Member member =
        Member.named(situation.pod(), probe.container())
            .orElseThrow(
                () ->
                    ApiException.badRequest(
                        "the pod has no container \"" + probe.container() + "\""));
    PullTrial.Outcome outcome = ask(situation.pod(), member.spec().image(), probe.patience());
    String platform = "linux/" + Platform.architecture();
    // A run's image is known by its configuration, which no other name or index changes.
    Optional<String> running =
        situation
            .latest(member)
            .flatMap(run -> runtime.findImage(run.imageId()))
            .map(Cri.Image::getId);
    Optional<PullTrial.Found> found = outcome.found();
    return new ImageProbe.Answer(
            found.map(PullTrial.Found::digest).orElse(""),
            found.map(PullTrial.Found::platforms).orElse(List.of()),
            platform,
            found
                .filter(
                    image ->
                        !image.id().isEmpty()
                            && running.isPresent()
                            && !running.get().equals(image.id()))
                .isPresent(),
            outcome.tags(),
            outcome.issuer())
        .json();
  }

  private PullTrial.Outcome ask(Pod pod, String image, Duration patience)
      throws InterruptedException {
    FutureTask<PullTrial.Outcome> trial =
        new FutureTask<>(
            () -> pulls.of(pod.namespace(), ImageName.parse(image), login(pod, image)));
    Thread.startVirtualThread(trial);
    try {
      return trial.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException _) {
      return PullTrial.Outcome.NOTHING; // the pull's own error says why
    } finally {
      trial.cancel(true);
    }
  }

  private String login(Pod pod, String image) {
    return pod.spec().imagePullSecrets().stream()
        .filter(reference -> !reference.name().isEmpty())
        .flatMap(
            reference ->
                client.find(Secret.TYPE, new ObjectKey(pod.namespace(), reference.name())).stream())
        .flatMap(secret -> Logins.of(secret.data(), image).stream())
        .findFirst()
        .map(
            login ->
                "Basic "
                    + Base64.getEncoder()
                        .encodeToString(
                            (login.getUsername() + ":" + login.getPassword()).getBytes(UTF_8)))
        .orElse("");
  }
}
