// The fields of the Kubernetes API that the dashboard reads. An object has those of its kind.

interface Metadata {
  name: string;
  generateName?: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: { apiVersion: string; kind: string; name: string; controller?: boolean }[];
  managedFields?: unknown;
  continue?: string;
}

interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  spec?: Spec;
  status?: Status;
  type?: string;
  data?: Record<string, string>;
  stringData?: Record<string, string>;
  binaryData?: Record<string, string>;
  involvedObject?: { kind: string; namespace?: string; name: string };
  reason?: string;
  message?: string;
  count?: number;
  lastTimestamp?: string;
  eventTime?: string;
}

interface Amounts {
  cpu?: string;
  memory?: string;
}

interface Container {
  name: string;
  image: string;
  resources?: { limits?: Amounts };
}

interface LabelSelector {
  matchLabels?: Record<string, string>;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

interface Spec {
  replicas?: number;
  selector?: LabelSelector & Record<string, string>;
  template?: { spec?: Spec };
  containers?: Container[];
  initContainers?: Container[];
  ephemeralContainers?: Container[];
  nodeName?: string;
  serviceAccountName?: string;
  type?: string;
  clusterIP?: string;
  ports?: { port: number; protocol: string; targetPort: number | string; nodePort?: number }[];
  podCIDR?: string;
  unschedulable?: boolean;
  host?: string;
  to?: { name: string };
  tls?: { termination?: string; key?: string };
  source?: { type?: string; git?: { uri: string }; binary?: object };
  strategy?: { type: string };
  output?: { to?: { name: string } };
  names?: { kind: string };
}

interface ContainerStatus {
  name: string;
  ready: boolean;
  restartCount: number;
  state?: Partial<
    Record<"running" | "waiting" | "terminated", { reason?: string; message?: string }>
  >;
}

interface Status {
  phase?: string;
  reason?: string;
  message?: string;
  conditions?: {
    type: string;
    status: string;
    reason?: string;
    message?: string;
    lastTransitionTime?: string;
  }[];
  readyReplicas?: number;
  desiredNumberScheduled?: number;
  numberReady?: number;
  podIP?: string;
  containerStatuses?: ContainerStatus[];
  initContainerStatuses?: ContainerStatus[];
  ephemeralContainerStatuses?: ContainerStatus[];
  addresses?: { type: string; address: string }[];
  capacity?: Amounts;
  nodeInfo?: { osImage: string; containerRuntimeVersion: string };
  lastVersion?: number;
}

interface TableColumn {
  name: string;
  type: string;
  priority?: number;
}

interface TableRow {
  cells: unknown[];
  /** When the cells were current, as `Date.now()` counts. */
  received: number;
  metadata: Metadata;
}

/** A list, or a Table. */
interface Listing {
  items?: KubeObject[];
  columnDefinitions?: TableColumn[];
  rows?: { cells: unknown[]; object: KubeObject }[];
}

interface DiscoveredGroup {
  metadata?: { name?: string };
  versions?: {
    version: string;
    resources?: {
      resource: string;
      responseKind?: { kind: string };
      scope: string;
      verbs?: string[];
      shortNames?: string[];
      subresources?: { subresource: string }[];
    }[];
  }[];
}

interface DiscoveredResource {
  name: string;
  kind: string;
  namespaced: boolean;
  verbs: string[];
  shortNames?: string[];
}
