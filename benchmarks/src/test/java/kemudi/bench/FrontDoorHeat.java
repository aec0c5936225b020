package kemudi.bench;

import java.util.List;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.core.Pod;

/// How soon a change is live among 1,000 routes.
final class FrontDoorHeat {
  /// Each time runs from before the write to the end of the first request that shows it.
  private static final String SCRIPT =
      """
      api=http://127.0.0.1:8001
      send() { curl -sf -o /dev/null -X "$1" -H "Content-Type: $2" -d "$4" "$api$3"; }
      create() { send POST application/json "$@"; }
      slices=/apis/discovery.k8s.io/v1/namespaces/default/endpointslices
      route() {
        create /apis/route.openshift.io/v1/namespaces/default/routes \\
          '{"metadata":{"name":"'$1'"},"spec":{"host":"'$1'.test","to":{"name":"'$2'"}}}'
      }
      answers() { timeout 120 sh -c "until curl -s -H 'Host: $1.test' 127.0.0.1 | grep -q ^$2; do :; done"; }
      timed() { local from=${EPOCHREALTIME/./}; "$@"; echo $(((${EPOCHREALTIME/./} - from) / 1000)); }
      summary() { sort -n | awk -v what="$1" '{ t[NR] = $1 } END { print what ": " t[int((NR + 1) / 2)] " " t[NR] }'; }
      move() {
        send PATCH application/merge-patch+json $slices/moving '{"endpoints":[{"addresses":["'$2'"]}]}'
        answers moving $1
      }
      add() { route $1 one; answers $1 one; }

      create /api/v1/namespaces/default/services '{"metadata":{"name":"moving"},"spec":{"ports":[{"port":80}]}}'
      create $slices '{"metadata":{"name":"moving","labels":{"kubernetes.io/service-name":"moving"}},
        "addressType":"IPv4","ports":[{"name":"","port":8080}],"endpoints":[]}'
      route moving moving
      for i in $(seq 998); do route r$i one; done
      add last
      sleep 5
      for i in $(seq 10); do timed move one $1; timed move two $2; done | summary 'changed endpoint'
      for i in $(seq 10); do sleep 1; timed add new$i; done | summary 'new route'
      """;

  private FrontDoorHeat() {}

  static void run(Trial trial) {
    Cluster cluster = Cluster.start(trial.testnet());
    Kubectl kubectl = cluster.kubectl();
    cluster.server().start("kubectl", "--kubeconfig", kubectl.kubeconfig(), "proxy");
    String[] pods =
        Stream.of("one", "two")
            .map(
                name -> {
                  kubectl.apply(Cluster.webApp(name, 1));
                  kubectl.awaitRollout("deployment/" + name);
                  return kubectl.list(Pod.TYPE, "app=" + name).getFirst().status().podIP();
                })
            .toArray(String[]::new);
    String figures = cluster.server().sh(SCRIPT, pods).output();
    for (String change : List.of("changed endpoint", "new route")) {
      trial.report(
          change + " to live, median", Measures.number(figures, change + ": (\\d+)"), "ms");
      trial.report(
          change + " to live, slowest", Measures.number(figures, change + ": \\d+ (\\d+)"), "ms");
    }
  }
}
