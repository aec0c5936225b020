package kemudi.node.pods;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.VolumeMount;
import kemudi.model.api.node.RuntimeClass;
import kemudi.model.client.ApiException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.config.Allowances;
import kemudi.node.pods.config.Environment;
import kemudi.node.pods.config.PodNames;
import kemudi.node.pods.config.RuntimeConfigs;
import kemudi.node.pods.config.ServiceLinks;
import kemudi.node.pods.config.Variables;
import kemudi.node.pods.logs.LogFiles;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.pods.plan.Report;
import kemudi.node.pods.plan.Situation;
import kemudi.node.pods.plan.Step;
import kemudi.node.pods.sources.DownwardApi;
import kemudi.node.pods.sources.Sources;
import kemudi.node.pods.volumes.Place;
import kemudi.node.pods.volumes.Volumes;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.RuntimeFailure;
import kemudi.node.runtime.Sandbox;

/// Makes the sandbox and the containers of one pod. What keeps it from doing so is a [Refusal].
final class Launcher {
  private final NodeContext context;
  private final Surroundings node;
  private final Volumes volumes;
  private final LastWords lastWords;

  /// The sandbox whose limits, rules and hosts file are known to be in place.
  private String furnished = "";

  Launcher(NodeContext context, Surroundings node, Volumes volumes, LastWords lastWords) {
    this.context = context;
    this.node = node;
    this.volumes = volumes;
    this.lastWords = lastWords;
  }

  void runSandbox(Pod pod, int attempt) throws IOException {
    try {
      String className = pod.spec().runtimeClassNameOr("");
      String handler =
          className.isEmpty()
              ? ""
              : context.client().get(RuntimeClass.TYPE, ObjectKey.cluster(className)).handler();
      Files.createDirectories(node.logs().folder(pod));
      node.runtime().runSandbox(sandboxConfig(pod, attempt), handler);
    } catch (RuntimeFailure | ApiException | Refusal e) {
      throw new Refusal(
          "FailedCreatePodSandBox", "Failed to create pod sandbox: " + e.getMessage(), e);
    }
  }

  private Cri.SandboxConfig sandboxConfig(Pod pod, int attempt) {
    return configs(pod)
        .sandbox(
            attempt,
            node.groups().parent(Allowances.group(pod)),
            node.logs().folder(pod),
            machineFile("resolv.conf"),
            // Another handler, such as one that starts a virtual machine, may need other calls.
            node.sandboxFilter().filter(_ -> pod.spec().runtimeClassNameOr("").isEmpty()));
  }

  private RuntimeConfigs configs(Pod pod) {
    return new RuntimeConfigs(pod, new PodNames(pod, context.network()), node.allowances());
  }

  DownwardApi self(Situation situation) {
    String address = context.address().toString();
    return new DownwardApi(
        situation.pod(), Report.addresses(situation, address), address, node.allocatable());
  }

  /// Creates a container and starts it. A start that fails leaves a run that has exited, which the
  /// planner treats as it does any crash.
  void start(Situation situation, Step.Start step, Cri.Image image, Sources sources)
      throws IOException {
    Pod pod = situation.pod();
    Member member = step.member();
    Sandbox sandbox = situation.observed().readySandbox().orElseThrow();
    Cri.ContainerConfig config;
    try {
      furnish(situation, sandbox);
      config =
          node.gates()
              .equip(
                  pod, configs(pod).container(step, provisions(situation, step, image, sources)));
    } catch (ApiException | Problem e) {
      throw new Refusal("CreateContainerConfigError", String.valueOf(e.getMessage()), e);
    }
    String id;
    try {
      id =
          node.runtime()
              .createContainer(sandbox.id(), config, sandboxConfig(pod, sandbox.attempt()));
    } catch (RuntimeFailure e) {
      throw new Refusal("CreateContainerError", e.getMessage(), e);
    }
    context
        .events()
        .normal(member.reference(pod), "Created", "Created container: " + member.name());
    node.logs().prepare(pod, member.name(), step.attempt(), id);
    try {
      node.runtime().startContainer(id);
    } catch (RuntimeFailure e) {
      throw new Refusal("RunContainerError", e.getMessage(), e);
    }
    context.events().normal(member.reference(pod), "Started", "Started container " + member.name());
  }

  private void furnish(Situation situation, Sandbox sandbox) throws IOException {
    if (furnished.equals(sandbox.id())) {
      return;
    }
    Pod pod = situation.pod();
    node.groups().limit(Allowances.group(pod), Allowances.ofGroup(situation));
    if (!pod.spec().hostNetwork() && !sandbox.addresses().isEmpty()) {
      node.gates().admit(pod, IpAddress.parse(sandbox.addresses().getFirst()));
    }
    // In place, because containers that run have this very file mounted.
    Files.writeString(
        hostsFile(pod),
        new PodNames(pod, context.network())
            .hosts(sandbox.addresses(), () -> machineFile("hosts")));
    Files.setAttribute(hostsFile(pod), "unix:mode", 0644);
    furnished = sandbox.id();
  }

  private Path hostsFile(Pod pod) {
    return node.folders().onDisk(pod.uid()).resolve("hosts");
  }

  private RuntimeConfigs.Provisions provisions(
      Situation situation, Step.Start step, Cri.Image image, Sources sources) throws IOException {
    Pod pod = situation.pod();
    Container spec = step.member().spec();
    Map<String, String> links =
        ServiceLinks.of(
            pod, context.informers().of(Service.TYPE).list(pod.namespace()), context.network());
    Map<String, String> variables = new Environment(self(situation), sources, links).of(spec);
    List<Cri.Mount> mounts = new ArrayList<>();
    for (VolumeMount mount : spec.volumeMounts()) {
      mounts.add(
          mount(
              mount,
              volumes.place(
                  mount.name(), subPath(mount, variables), spec.name() + "." + mounts.size())));
    }
    if (mounts.stream().noneMatch(mount -> mount.getContainerPath().equals("/etc/hosts"))) {
      mounts.add(
          mount(
              VolumeMount.EMPTY.withMountPath("/etc/hosts"),
              new Place(hostsFile(pod), false, true)));
    }
    if (!spec.terminationMessagePath().isEmpty()) {
      mounts.add(
          mount(
              VolumeMount.EMPTY.withMountPath(spec.terminationMessagePath()),
              new Place(lastWords.prepare(spec.name(), step.attempt()), false, true)));
    }
    Optional<String> target =
        Optional.of(spec.json().string("targetContainerName"))
            .filter(name -> !name.isEmpty())
            .map(
                name ->
                    situation
                        .observed()
                        .latest(name)
                        .filter(Instance::isRunning)
                        .orElseThrow(
                            () ->
                                Refusal.ofConfig(
                                    "its target, container " + name + ", is not running"))
                        .id());
    return new RuntimeConfigs.Provisions(
        image, variables, mounts, LogFiles.relative(spec.name(), step.attempt()), target);
  }

  private static String subPath(VolumeMount mount, Map<String, String> variables) {
    Matcher reference =
        Pattern.compile("\\$\\(([^)]*)\\)").matcher(mount.subPathExpr().replace("$$", ""));
    while (reference.find()) {
      if (variables.getOrDefault(reference.group(1), "").isEmpty()) {
        throw Refusal.ofConfig("missing value for " + reference.group(1));
      }
    }
    return mount.subPathExpr().isEmpty()
        ? mount.subPath()
        : Variables.expand(mount.subPathExpr(), variables);
  }

  private static Cri.Mount mount(VolumeMount mount, Place place) {
    return Cri.Mount.newBuilder()
        .setContainerPath(
            mount.mountPath().startsWith("/") ? mount.mountPath() : "/" + mount.mountPath())
        .setHostPath(place.path().toString())
        .setReadonly(mount.readOnly() || place.readOnly())
        .setSelinuxRelabel(place.ours())
        .setPropagation(
            switch (mount.mountPropagationOr("")) {
              case "HostToContainer" -> Cri.Mount.Propagation.HOST_TO_CONTAINER;
              case "Bidirectional" -> Cri.Mount.Propagation.BIDIRECTIONAL;
              default -> Cri.Mount.Propagation.PRIVATE;
            })
        .build();
  }

  /// A file of the machine's `/etc`, which may well be missing.
  private String machineFile(String name) {
    try {
      return new String(Files.readAllBytes(node.etc().resolve(name)), UTF_8);
    } catch (IOException _) {
      return "";
    }
  }
}
