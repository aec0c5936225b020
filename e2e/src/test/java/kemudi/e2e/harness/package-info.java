/// Throwaway hosts, and clusters on them that are driven through the launcher and stock clients.
///
/// A test asks for what it needs as a parameter, under `@ExtendWith(Clusters.class)`:
///
/// | parameter | what it is |
/// |---|---|
/// | [Kubectl] | a new namespace on a shared server, or on the cluster that `E2E_KUBECONFIG` names |
/// | [Cluster] | a shared one-node cluster with busybox pushed; leave it working |
/// | [Trio] | a shared server with two workers, and a spare host 4; leave it as it was |
/// | [Testnet] | two fresh hosts of the test's own, on which nothing runs yet |
@NullMarked
package kemudi.e2e.harness;

import org.jspecify.annotations.NullMarked;
