// What the daemon answers under /dashboard/-/.

interface Session {
  user: string;
  groups: string[];
  version: string;
}

type Mark = "sound" | "underway" | "skipped" | "unknown" | "broken";

interface Finding {
  code: string;
  hop: string;
  object: string;
  namespace: string;
  cause: string;
  fix: string;
  follows?: string;
}

interface Trail {
  title: string;
  steps: { label: string; mark: Mark; text?: string }[];
}

interface Diagnosis {
  findings: Finding[];
  unchecked: string[];
  trails: Trail[];
}

interface Load {
  used?: number;
  capacity: number;
}

interface App {
  namespace: string;
  name: string;
  kind: string;
  ready: number;
  wanted: number;
  images: string[];
  urls: string[];
  services: string[];
}

interface Overview {
  nodes: {
    name: string;
    ready: boolean;
    address: string;
    pods?: number;
    cpu: Load;
    memory: Load;
  }[];
  apps: App[];
  /** The resources that the user may not list. */
  hidden: string[];
}

interface AppPath extends Omit<App, "services"> {
  sites: { kind: string; name: string; url: string; service: string }[];
  services: { name: string; ports: string[]; urls: string[] }[];
  pods: { name: string; ready: boolean; status: string; node: string }[];
  nodes: { name: string; ready: boolean; address: string }[];
  targets: string[];
  hidden: string[];
}

interface RegistryImage {
  name: string;
  tags: string[];
  digest: string;
  size: number;
  created?: string;
  pods: { namespace: string; name: string }[];
}

interface Repository {
  name: string;
  deletable: boolean;
  images: RegistryImage[];
}

interface ImageContents {
  platform: string;
  platforms: string[];
  layers: { digest: string; size: number; command?: string }[];
  config?: {
    Entrypoint?: string[];
    Cmd?: string[];
    ExposedPorts?: object;
    User?: string;
    WorkingDir?: string;
  };
}

interface Setting {
  name: string;
  value: string;
  default: string;
  description: string;
  writable: boolean;
}
